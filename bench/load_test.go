package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestBatchesSendEachMemberOnce(t *testing.T) {
	var (
		mu   sync.Mutex
		seen = map[string]int{}
	)
	addr := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var batch struct{ Scores []struct{ Member string } }
		if err := json.NewDecoder(r.Body).Decode(&batch); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
		mu.Lock()
		defer mu.Unlock()
		for _, score := range batch.Scores {
			seen[score.Member]++
		}
	})
	p := &population{members: 2345, shape: uniform}
	r, err := batches(p.members, 100, p.appendFirst).run(t.Context(), addr)
	if err != nil || len(r.latencies) != 24 || len(seen) != p.members {
		t.Fatalf("%d requests named %d members: %v", len(r.latencies), len(seen), err)
	}
	for member := range p.members {
		if id := fmt.Sprintf("player:%012d", member); seen[id] != 1 {
			t.Fatalf("%s came %d times", id, seen[id])
		}
	}
}

func TestABadReplyEndsTheLoad(t *testing.T) {
	p := &population{members: 10, shape: uniform}
	for body, status := range map[string]int{
		"not ranked":                            http.StatusNotFound,
		`"error":{"code":"invalid"}`:            http.StatusOK,
		`"duplicate"},{"outcome":"applied"}]}"`: http.StatusOK,
	} {
		addr := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		})
		if _, err := batches(10, 1, p.appendFirst).run(t.Context(), addr); err == nil || !strings.Contains(err.Error(), body) {
			t.Errorf("a %d reply with %s gave error %v", status, body, err)
		}
	}
}
