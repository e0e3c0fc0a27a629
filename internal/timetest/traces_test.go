package timetest_test

import (
	"database/sql"
	"encoding/base64"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster"
	"github.com/laurel/laurel/internal/store/embedded"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
)

// No two ids have a piece in common.
const (
	leaver    = "Lq7vX2mKd9Rw4TzB8nHc5YfJ3sGp6NaE"
	bystander = "Bu1oW0iCe6Sx3VyA7gMk2ZtD9rFh4PjU"
)

// tracesIn returns the places that hold a piece of an id: as it is or reversed, and bare or in JSON's base64.
// Pieces are found even where a prefix that keys share, or the end of a block, cuts the id.
func tracesIn(places map[string]string, id string) (found []string) {
	var pieces []string
	for _, form := range [][]byte{[]byte(id), row.AppendReversed(nil, []byte(id))} {
		for _, at := range []int{0, 10, 20} { // one in each of base64's alignments
			pieces = append(pieces, string(form[at:at+9]), base64.StdEncoding.EncodeToString(form[at:at+9]))
		}
	}
	for name, content := range places {
		for _, piece := range pieces {
			if at := strings.Index(content, piece); at >= 0 {
				found = append(found, fmt.Sprintf("%s holds %q", name, content[max(at-60, 0):at+len(piece)]))
				break
			}
		}
	}
	return found
}

// wantNoTrace searches all that the store shows, once it has dropped what was discarded.
func (s *site) wantNoTrace() {
	s.t.Helper()
	eventually(s.t, func() string {
		snapshot, places := must(s.store.Snapshot(s.ctx)), map[string]string{}
		defer snapshot.Close()
		check(snapshot.Rows(s.ctx, func(table store.TableID, rows []byte) error {
			places[table.String()] += string(rows)
			return nil
		}))
		check(snapshot.Pairs(s.ctx, func(p store.Pair) error {
			places[fmt.Sprintf("space %#x", byte(p.Key.Space()))] += string(p.Key) + string(p.Value)
			return nil
		}))
		return strings.Join(tracesIn(places, leaver), "\n")
	})
}

// searchableStores prepare a kind of store, with a function that reads all its storage behind its back.
var searchableStores = map[string]func(*testing.T) (teststore.Kind, func() map[string]string){
	"embedded": func(t *testing.T) (teststore.Kind, func() map[string]string) {
		dir := t.TempDir()
		open := func() store.Store { return must(embedded.Open(dir, embedded.Options{})) }
		return kindOf(teststore.Embedded, open), func() map[string]string { return filesIn(dir) }
	},
	"cluster": func(t *testing.T) (teststore.Kind, func() map[string]string) {
		redis := testserver.Standalone(testserver.Redis).Shared(t)
		opts := cluster.Options{
			RedisURL: redis.URL(), KeyPrefix: "searched:", Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
			MySQLDSN: testserver.SQL(testserver.MariaDB).Shared(t).Database(t),
		}
		db := must(sql.Open("mysql", opts.MySQLDSN))
		t.Cleanup(func() { check(db.Close()) })
		open := func() store.Store { return must(cluster.Open(t.Context(), opts)) }
		return kindOf(teststore.Cluster, open), func() map[string]string {
			places := keysIn(redis, opts.KeyPrefix)
			for _, table := range cellsOf(db, `SELECT table_name FROM information_schema.tables WHERE table_schema=DATABASE() AND table_type='BASE TABLE'`) {
				places[table] = strings.Join(cellsOf(db, "SELECT * FROM "+table), "|")
			}
			return places
		}
	},
}

func kindOf(like teststore.Kind, open func() store.Store) teststore.Kind {
	return teststore.Kind{Name: like.Name, New: func(*testing.T) func() store.Store { return open }}
}

// filesIn relies on the store compressing nothing, which finding the bystander shows.
func filesIn(dir string) map[string]string {
	files := map[string]string{}
	check(fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(filepath.Join(dir, path)) // a directory, or a file that has just been removed
		files[path] = string(content)
		return err
	}))
	return files
}

func keysIn(redis *testserver.RedisServer, prefix string) map[string]string {
	const readAny = `local kind = redis.call('TYPE', KEYS[1]).ok
		if kind == 'zset' then return redis.call('ZRANGE', KEYS[1], 0, -1) end
		if kind == 'hash' then return redis.call('HGETALL', KEYS[1]) end
		return {redis.call('GET', KEYS[1]) or ''}`
	keys := map[string]string{}
	for _, key := range must(redis.Do("KEYS", prefix+"*")).([]any) {
		keys[fmt.Sprint(key)] = fmt.Sprint(key, must(redis.Do("EVAL", readAny, 1, key)))
	}
	return keys
}

func cellsOf(db *sql.DB, query string) (cells []string) {
	rows := must(db.Query(query))
	defer rows.Close()
	targets := make([]any, len(must(rows.Columns())))
	for i := range targets {
		targets[i] = new(string)
	}
	for rows.Next() {
		check(rows.Scan(targets...))
		for _, cell := range targets {
			cells = append(cells, *cell.(*string))
		}
	}
	check(rows.Err())
	return cells
}
