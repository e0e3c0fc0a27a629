package resp_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
	"github.com/laurel/laurel/internal/testserver"
)

func TestNothingRunsWithoutAKey(t *testing.T) {
	s := newSite(t)
	w := dial(t, s.RESPAddr())
	w.script(`
		PING -> NOAUTH...
		ZADD k 1 a -> NOAUTH...
		MULTI -> NOAUTH...
		HELLO 3 -> NOAUTH...
		AUTH wrong -> WRONGPASS...
		HELLO 3 AUTH default wrong -> WRONGPASS...
		KEYS * -> NOAUTH...`)

	// The limits on a stranger end with the command that shows the key.
	long := strings.Repeat("x", limit.StrangerBytes+1)
	w.send(encode([]string{"HELLO", "3", "AUTH", "default", servertest.AdminKey, "SETNAME", "app"}, []string{"ECHO", long}))
	if hello, echo := w.read(), w.read(); hello.raw[0] != '%' || echo.text != long {
		t.Errorf("got %.100q and %.100q", hello.raw, echo.raw)
	}
	w.script("CLIENT GETNAME -> app\nKEYS * -> []\nINFO persistence -> txt:# Persistence...\nCONFIG GET appendf* -> [appendfsync always]")
}

func TestOversizedInputIsRefusedBeforeItArrives(t *testing.T) {
	s := newSite(t)
	for _, test := range []struct {
		w           *wire
		input, want string
	}{
		{dial(t, s.RESPAddr()), "*11\r\n", "unauthenticated multibulk length"},
		{dial(t, s.RESPAddr()), "*2\r\n$16385\r\n", "unauthenticated bulk length"},
		{dial(t, s.RESPAddr()), strings.Repeat("x", limit.InlineBytes), "too big inline request"},
		{s.connect(), fmt.Sprintf("*%d\r\n", limit.CommandArgs+1), "a command may have 1048576 arguments"},
		{s.connect(), fmt.Sprintf("*2\r\n$%d\r\n", limit.CommandBytes), "a command may have 64 MiB"},
		{s.connect(), "*1\r\n$" + strings.Repeat("1", 40), "invalid bulk length"},
		{s.connect(), "*1\r\n$2\r\nPING\r\n", "longer than its stated length"},
	} {
		test.w.send(test.input)
		if got := test.w.remainder(); !strings.HasPrefix(got, "-ERR Protocol error") || !strings.Contains(got, test.want) {
			t.Errorf("%.40q: got %q, want %q", test.input, got, test.want)
		}
	}
}

func TestAMultiQueueIsBounded(t *testing.T) {
	w := newSite(t).connect()
	w.script("MULTI -> OK\nZADD k 1 a -> QUEUED")
	part := strings.Repeat("x", limit.MultiBytes/16)
	for range 15 {
		w.do("ECHO", part)
	}
	if got := w.do("ECHO", part).text; !strings.Contains(got, "may queue 128 MiB") {
		t.Errorf("got %.100q", got)
	}
	w.script("EXEC -> EXECABORT...\nEXISTS k -> 0")
}

func TestAnHTTPRequestIsDropped(t *testing.T) {
	s := newSite(t)
	for _, head := range []string{"POST / HTTP/1.1\r\n", "PUT / HTTP/1.1\r\nHost: localhost\r\n"} {
		w := dial(t, s.RESPAddr())
		w.send(head + "\r\nAUTH " + servertest.AdminKey + "\r\nZADD k 1 a\r\n")
		w.remainder()
	}
	s.connect().script("EXISTS k -> 0")
}

// Both directions hold far more than the sockets can, so this ends only if the server goes on reading.
func TestAClientMayWriteAWholePipelineBeforeItReads(t *testing.T) {
	w, word := newSite(t).connect(), strings.Repeat("x", 1000)
	const commands = 30_000
	w.send(strings.Repeat(encode([]string{"ECHO", word}), commands) + "PING\r\n")
	for range commands {
		if got := w.read().text; got != word {
			t.Fatalf("got %.100q", got)
		}
	}
	if got := w.read().text; got != "PONG" {
		t.Errorf("got %.100q", got)
	}
}

func TestAClientThatDoesNotReadIsHeldBack(t *testing.T) {
	s := newSite(t)
	slow, other := s.connect(), s.connect()
	slow.fill("big", 10_000)
	const requests = 2000 // over 400 MB of replies
	slow.send(strings.Repeat("ZINCRBY served 1 n\r\nZRANGE big 0 -1 WITHSCORES\r\n", requests))
	served := 0
	eventually(t, "the server stops serving it", func() bool {
		before := served
		time.Sleep(100 * time.Millisecond)
		served, _ = strconv.Atoi(other.do("ZSCORE", "served", "n").text)
		return served > 0 && served == before
	})
	if served > requests/4 {
		t.Errorf("%d replies are held for it", served)
	}
}

func TestShutdownAnswersWhatItHasRun(t *testing.T) {
	s := newSite(t)
	w, idle := s.connect(), s.connect()
	w.fill("big", 50_000)
	w.send("ZADD started 1 a\r\nCOPY big copy\r\nZINCRBY copy 5 m1\r\n")
	eventually(t, "the pipeline runs", func() bool { return idle.do("EXISTS", "started").text == "1" })
	if err := s.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got := w.remainder() + idle.remainder(); got != ":1\r\n:1\r\n$1\r\n6\r\n" {
		t.Errorf("got %q", got)
	}
	signIn(t, servertest.Start(t, s.config)).script("ZCARD copy -> 50000\nZSCORE copy m1 -> 6")
}

func TestAClientLibraryOverTLS(t *testing.T) {
	dir := t.TempDir()
	trust := must(testserver.WriteCertificate(dir))
	s := newSite(t, func(c *server.Config) {
		c.CertFile, c.KeyFile = filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	})
	library := redis.NewClient(&redis.Options{Addr: s.RESPAddr(), Password: servertest.AdminKey, TLSConfig: trust})
	defer library.Close()
	if got := must(library.ZIncrBy(t.Context(), "k", 1.5, "a").Result()); got != 1.5 {
		t.Errorf("ZINCRBY gave %v", got)
	}
	if zadd := must(library.Command(t.Context()).Result())["zadd"]; zadd.Arity != -4 || zadd.FirstKeyPos != 1 || zadd.ReadOnly {
		t.Errorf("COMMAND gave %+v", zadd)
	}

	plain := dial(t, s.RESPAddr())
	plain.send("AUTH " + servertest.AdminKey + "\r\n")
	if got := plain.remainder(); strings.Contains(got, "OK") {
		t.Errorf("without TLS: %q", got)
	}
}
