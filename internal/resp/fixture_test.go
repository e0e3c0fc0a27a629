package resp_test

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
	"github.com/laurel/laurel/internal/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is one store with its servers.
type site struct {
	t *testing.T
	*server.Server
	// config starts another server on the store: beside the first in a cluster, or else after it.
	config    func(*server.Config)
	clustered bool
	// skipped is how far the servers' clock is ahead.
	skipped atomic.Int64
}

func newSite(t *testing.T, adjust ...func(*server.Config)) *site {
	s, dir := &site{t: t}, t.TempDir()
	s.config = func(c *server.Config) {
		c.DataDir, c.RESPAddr = dir, "127.0.0.1:0"
		c.Now = func() time.Time { return time.Now().Add(time.Duration(s.skipped.Load())) }
		for _, change := range adjust {
			change(c)
		}
		s.clustered = c.Clustered()
	}
	s.Server = servertest.Start(t, s.config)
	return s
}

func onBothStores(t *testing.T, test func(*testing.T, *site), adjust ...func(*server.Config)) {
	t.Run("embedded", func(t *testing.T) { test(t, newSite(t, adjust...)) })
	t.Run("cluster", func(t *testing.T) {
		redis, dsn := testserver.Standalone(testserver.Redis).Shared(t).URL(), testserver.SQL(testserver.MariaDB).Shared(t).Database(t)
		prefix := rand.Text() + ":"
		test(t, newSite(t, append(adjust, func(c *server.Config) { c.RedisURL, c.MySQLDSN, c.KeyPrefix = redis, dsn, prefix })...))
	})
}

func (s *site) skip(d time.Duration) { s.skipped.Add(int64(d)) }

func (s *site) http() *client.Client { return must(client.New(s.URL(), servertest.AdminKey)) }

func (s *site) define(id, definition string) error {
	_, err := s.http().Board(id).DefineJSON(s.t.Context(), []byte(definition), client.DefineOptions{})
	return err
}

func (s *site) mustDefine(id, definition string) {
	s.t.Helper()
	if err := s.define(id, definition); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) connect() *wire { return signIn(s.t, s.Server) }

// connectElsewhere reaches another node, if the store can have one.
func (s *site) connectElsewhere() *wire {
	if s.clustered {
		return signIn(s.t, servertest.Start(s.t, s.config))
	}
	return s.connect()
}

func signIn(t *testing.T, s *server.Server) *wire {
	w := dial(t, s.RESPAddr())
	w.script("AUTH " + servertest.AdminKey + " -> OK")
	return w
}

// wire is a connection that shows every byte.
type wire struct {
	t testing.TB
	net.Conn
	in *bufio.Reader
}

func dial(t testing.TB, addr string) *wire { return wrap(t, must(net.Dial("tcp", addr))) }

func wrap(t testing.TB, conn net.Conn) *wire {
	t.Cleanup(func() { conn.Close() })
	if err := conn.SetDeadline(time.Now().Add(2 * time.Minute)); err != nil {
		t.Fatal(err)
	}
	return &wire{t, conn, bufio.NewReader(conn)}
}

func encode(commands ...[]string) string {
	var text strings.Builder
	for _, args := range commands {
		fmt.Fprintf(&text, "*%d\r\n", len(args))
		for _, arg := range args {
			fmt.Fprintf(&text, "$%d\r\n%s\r\n", len(arg), arg)
		}
	}
	return text.String()
}

func (w *wire) send(text string) { must(io.WriteString(w, text)) }

// reply is one value: its bytes, and its text or its items.
type reply struct {
	raw, text string
	items     []reply
}

func (w *wire) read() reply {
	line := must(w.in.ReadString('\n'))
	r := reply{raw: line, text: line[1 : len(line)-2]}
	switch n, _ := strconv.Atoi(r.text); {
	case line[0] == '_', n < 0 && line[0] != ':' && line[0] != ',':
		r.text = "nil"
	case line[0] == '$' || line[0] == '=':
		body := make([]byte, n+2)
		must(io.ReadFull(w.in, body))
		r.raw, r.text = line+string(body), string(body[:n])
	case line[0] == '*' || line[0] == '%':
		if line[0] == '%' {
			n *= 2
		}
		raws, texts := []string{line}, []string{}
		for range n {
			item := w.read()
			r.items, raws, texts = append(r.items, item), append(raws, item.raw), append(texts, item.text)
		}
		r.raw, r.text = strings.Join(raws, ""), "["+strings.Join(texts, " ")+"]"
	}
	return r
}

func (w *wire) do(args ...string) reply {
	w.send(encode(args))
	return w.read()
}

// script runs lines of "inline command -> reply". A reply that ends in "..." is a prefix.
func (w *wire) script(lines string) {
	w.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		command, want, _ := strings.Cut(strings.TrimSpace(line), " -> ")
		if command == "" {
			continue
		}
		w.send(command + "\r\n")
		prefix, partial := strings.CutSuffix(want, "...")
		if got := w.read().text; got != want && (!partial || !strings.HasPrefix(got, prefix)) {
			w.t.Errorf("%s\n got %.300s\nwant %s", command, got, want)
		}
	}
}

// fill gives a key the members m0, m1, ... with their numbers as scores.
func (w *wire) fill(key string, members int) {
	args := []string{"ZADD", key}
	for i := range members {
		args = append(args, strconv.Itoa(i), "m"+strconv.Itoa(i))
	}
	if got := w.do(args...).text; got != strconv.Itoa(members) {
		w.t.Fatalf("filling %s: %s", key, got)
	}
}

// remainder returns what the server sends until it closes the connection.
func (w *wire) remainder() string {
	rest, err := io.ReadAll(w.in)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		w.t.Fatal("the connection stayed open")
	}
	return string(rest)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
