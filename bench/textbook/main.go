// Command textbook is the leaderboard that a team would write for itself:
// net/http, go-redis and one sorted set a board. The benchmark runs it beside
// Laurel. It has Laurel's routes and replies, less the times that a sorted set
// cannot hold, and makes one round trip to Redis a request.
package main

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net/http"
	"os"
	"strconv"

	"github.com/redis/go-redis/v9"
)

func main() {
	addr := flag.String("http", "", "address to listen on")
	redisAddr := flag.String("redis", "", "address of Redis 8")
	flag.Parse()
	if *addr == "" || *redisAddr == "" {
		log.Fatal("both -http and -redis are needed")
	}

	// No request should wait for a connection.
	b := boards{redis.NewClient(&redis.Options{Addr: *redisAddr, PoolSize: 1024})}
	http.HandleFunc("GET /readyz", func(http.ResponseWriter, *http.Request) {})
	http.Handle("GET /v1/boards/{board}/entries", route(b.top))
	http.Handle("GET /v1/boards/{board}/members/{member}", route(b.member))
	http.Handle("GET /v1/boards/{board}/members/{member}/around", route(b.around))
	http.Handle("POST /v1/boards/{board}/scores", route(b.submit))
	log.Fatal(http.ListenAndServe(*addr, nil))
}

// route checks the key, and sends a function's result as JSON.
func route(answer func(*http.Request) (any, error)) http.HandlerFunc {
	authorization := []byte("Bearer " + os.Getenv("LAUREL_ADMIN_KEY"))
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), authorization) != 1 {
			http.Error(w, "wrong key", http.StatusUnauthorized)
			return
		}
		var body []byte
		reply, err := answer(r)
		if err == nil {
			body, err = json.Marshal(reply)
		}
		switch {
		case errors.Is(err, redis.Nil):
			http.Error(w, "not ranked", http.StatusNotFound)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
			_, _ = w.Write(body)
		}
	}
}
