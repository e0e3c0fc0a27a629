package main

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/testserver"
)

// password opens the tests' Redis and MySQL, and must show in no log or reply.
const password = "hunter2hunter2"

var mariadb = testserver.SQL(testserver.MariaDB)

// database returns the DSN of an empty database, for a user with a password.
func database(t *testing.T, server *testserver.SQLServer) string {
	dsn := server.Database(t)
	root, err := sql.Open("mysql", dsn+"?multiStatements=true")
	must(t, err)
	defer root.Close()
	name := dsn[strings.LastIndex(dsn, "/")+1:]
	// These are the rights that docs/cluster.md asks for.
	_, err = root.Exec(fmt.Sprintf(`CREATE USER %[1]s@'127.0.0.1' IDENTIFIED BY '%[2]s';
		GRANT CREATE, CREATE VIEW, DROP, SELECT, INSERT, UPDATE, DELETE ON %[1]s.* TO %[1]s@'127.0.0.1'`, name, password))
	must(t, err)
	return name + ":" + password + strings.TrimPrefix(dsn, "root")
}

// twoNodes is a cluster. Its clients reach the nodes through the fronts.
type twoNodes struct {
	a, b    *node
	fronts  [2]*testserver.Proxy
	clients [2]*client.Client
}

func startTwoNodes(t *testing.T, redisURL, dsn string) *twoNodes {
	env := []string{"LAUREL_REDIS=" + redisURL, "LAUREL_MYSQL=" + dsn}
	nodes := &twoNodes{a: startNode(t, env...), b: startNode(t, env...)}
	for i, n := range []*node{nodes.a, nodes.b} {
		var err error
		nodes.fronts[i] = testserver.NewProxy(t, n.Addr)
		nodes.clients[i], err = client.New("http://"+nodes.fronts[i].Addr, adminKey, client.WithRetryFor(0))
		must(t, err)
		t.Cleanup(func() {
			if strings.Contains(n.Log(), password) {
				t.Error("a node has logged a password")
			}
			if t.Failed() {
				t.Logf("node %d logged:\n%s", i, n.Log())
			}
		})
	}
	return nodes
}

func TestTwoNodes(t *testing.T) {
	t.Parallel()
	redis := testserver.Standalone(testserver.Redis).For(t)
	nodes := startTwoNodes(t, redis.URL(), database(t, mariadb.Shared(t)))
	a, b := nodes.a, nodes.b

	t.Run("64 writers add to one new member", func(t *testing.T) {
		a.define("sum", client.Definition{Operator: client.Add})
		told := make([]int, 64)
		var writers sync.WaitGroup
		for i := range told {
			writers.Go(func() {
				result, err := nodes.clients[i%2].Board("sum").Submit(t.Context(), client.Submission{Member: "m", Score: "1"})
				if told[i] = whole(result.Score); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		if slices.Sort(told); told[0] != 1 || len(slices.Compact(told)) != 64 {
			t.Errorf("the writers were told the totals %v, want 1 to 64", told)
		}
		a.wantTop(t, "sum", "1 m 64")
		b.wantTop(t, "sum", "1 m 64")
	})

	t.Run("a board changes on one node", func(t *testing.T) {
		a.define("b", client.Definition{})
		b.fill("b", 3, func(i int) (string, int) { return playerID(i), 9 - i/2 })
		b.wantTop(t, "b", "1 p0 9, 2 p1 9, 3 p2 8")
		a.define("b", client.Definition{Ranking: "dense", Hot: 1, Fields: []client.Field{{Name: "score", Max: "9"}}})
		if _, err := b.client.Board("b").Submit(t.Context(), client.Submission{Member: "m", Score: "10"}); !errors.Is(err, client.ErrInvalid) {
			t.Errorf("a score over the new bound gave %v", err)
		}
		b.wantTop(t, "b", "1 p0 9, 1 p1 9, 2 p2 8")

		must(t, a.client.Board("b").Delete(t.Context()))
		if _, err := b.client.Board("b").Page(t.Context(), client.Query{}); !errors.Is(err, client.ErrNoBoard) {
			t.Errorf("reading the deleted board gave %v", err)
		}
		a.define("b", client.Definition{})
		b.wantTop(t, "b", "")
	})

	t.Run("a small board does not wait for a large one after a flush", func(t *testing.T) {
		const large = 50_000
		for id, size := range map[string]int{"small": 2, "large": large} {
			a.define(id, client.Definition{})
			a.fill(id, size, func(i int) (string, int) { return playerID(i), i })
		}
		readLarge := func(n *node) error {
			last, err := n.client.Board("large").Member(t.Context(), "p0")
			if err == nil && (last.Rank != large || last.Total != large) || err != nil && !errors.Is(err, client.ErrUnavailable) {
				t.Errorf("the last of the large board is %+v, %v", last, err)
			}
			return err
		}
		eventually(t, "the large board is read", func() bool { return readLarge(a) == nil })
		orders := do(t, redis, "KEYS", "*:order").([]any)
		order := orders[slices.IndexFunc(orders, func(key any) bool { return do(t, redis, "ZCARD", key) == int64(large) })]
		claim := strings.TrimSuffix(order.(string), "order") + "claim"

		// The claim says that some node is building the large index, and so makes
		// that take as long as the test likes.
		must(t, flush(redis))
		do(t, redis, "SET", claim, "")
		var readers sync.WaitGroup
		defer readers.Wait()
		for _, n := range []*node{a, b} {
			readers.Go(func() { _ = readLarge(n) })
		}
		b.fill("large", 1, func(int) (string, int) { return "p1", large })
		b.fill("small", 1, func(int) (string, int) { return "late", 7 })
		a.wantTop(t, "small", "1 late 7, 2 p1 1, 3 p0 0")
		if do(t, redis, "EXISTS", order) != int64(0) {
			t.Error("the large index was rebuilt in spite of the claim")
		}

		do(t, redis, "DEL", claim)
		eventually(t, "the large board is back", func() bool { return readLarge(b) == nil })
		if first, err := a.client.Board("large").Member(t.Context(), "p1"); err != nil || first.Rank != 1 {
			t.Errorf("a write made without an index left %+v, %v", first, err)
		}
	})

	t.Run("a sorted set is adopted from a Redis Cluster", func(t *testing.T) {
		source := testserver.Cluster(testserver.Redis, false).For(t)
		// The key "z" lies on the second primary, and the URL names only the first.
		do(t, source.Primaries[1], "ZADD", "z", 5, "ann", 7, "bob", 5, "cy")
		a.define("adopted", client.Definition{})
		a.run("", "import", "adopted", "--from-redis", source.Primaries[0].URL(), "--zset", "z")
		b.wantTop(t, "adopted", "1 bob 7, 2 cy 5, 3 ann 5")
	})

	do(t, redis, "FLUSHALL")
	if report := a.run("", "check", "--repair"); !strings.Contains(report, `board "large"`) {
		t.Errorf("the repair does not name the board: %s", report)
	}
	b.run("", "check")
}

func (n *node) define(id string, definition client.Definition) {
	n.t.Helper()
	_, err := n.client.Board(id).Define(n.t.Context(), definition, client.DefineOptions{})
	must(n.t, err)
}

func (n *node) fill(id string, size int, entry func(i int) (member string, score int)) {
	n.t.Helper()
	scores := make([]client.Submission, size)
	for i := range scores {
		member, score := entry(i)
		scores[i] = client.Submission{Member: member, Score: client.Int(int64(score))}
	}
	for batch := range slices.Chunk(scores, client.MaxBatch) {
		_, err := n.client.Board(id).SubmitBatch(n.t.Context(), batch)
		must(n.t, err)
	}
}

func (n *node) wantTop(t *testing.T, id, want string) {
	t.Helper()
	page, err := n.client.Board(id).Page(t.Context(), client.Query{})
	var rows []string
	for _, entry := range page.Entries {
		rows = append(rows, fmt.Sprint(entry.Rank, " ", entry.Member, " ", entry.Score))
	}
	if got := strings.Join(rows, ", "); got != want || err != nil {
		t.Errorf("%s holds %q, %v; want %q", id, got, err, want)
	}
}

func do(t *testing.T, redis *testserver.RedisServer, command ...any) any {
	t.Helper()
	reply, err := redis.Do(command...)
	if err != nil {
		t.Fatalf("%v: %v", command, err)
	}
	return reply
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if t.Failed() || time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
