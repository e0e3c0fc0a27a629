// Package teststore lets a feature's tests run on every kind of store. A
// package that uses it calls testserver.Main from its TestMain.
package teststore

import (
	"log/slog"
	"testing"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster"
	"github.com/laurel/laurel/internal/store/embedded"
	"github.com/laurel/laurel/internal/testserver"
)

// Kind is one kind of store.
type Kind struct {
	Name string
	// New prepares empty storage that lasts until t ends, and returns a
	// function that opens it. The caller closes each store that it opens.
	New func(t *testing.T) (open func() store.Store)
}

// Embedded keeps its data in a temporary directory.
var Embedded = Kind{Name: "embedded", New: func(t *testing.T) func() store.Store { return EmbeddedIn(t.TempDir()).New(t) }}

// EmbeddedIn is Embedded in a given directory, which need not be empty.
func EmbeddedIn(dir string) Kind {
	return Kind{Name: "embedded", New: func(t *testing.T) func() store.Store {
		return opener(t, func() (store.Store, error) { return embedded.Open(dir, embedded.Options{}) })
	}}
}

// Cluster is a node on a standalone Redis, and Sharded one on a Redis Cluster.
// A package's tests share the servers, each with a MariaDB database of its own.
var (
	Cluster = clusterOn("cluster", standalone, newDatabase)
	Sharded = clusterOn("sharded", sharded, newDatabase)
)

// ClusterIn is Cluster in a given database, which need not be empty.
func ClusterIn(dsn string) Kind {
	return clusterOn("cluster", standalone, func(*testing.T) string { return dsn })
}

func standalone(t *testing.T) string { return testserver.Standalone(testserver.Redis).Shared(t).URL() }

func sharded(t *testing.T) string { return testserver.Cluster(testserver.Redis, false).Shared(t).URL() }

func newDatabase(t *testing.T) string {
	return testserver.SQL(testserver.MariaDB).Shared(t).Database(t)
}

func clusterOn(name string, redisURL, dsn func(*testing.T) string) Kind {
	return Kind{Name: name, New: func(t *testing.T) func() store.Store {
		opts := cluster.Options{RedisURL: redisURL(t), MySQLDSN: dsn(t), Logger: slog.New(slog.NewTextHandler(t.Output(), nil))}
		return opener(t, func() (store.Store, error) { return cluster.Open(t.Context(), opts) })
	}}
}

// Each runs test as a subtest on the embedded store and on a cluster.
func Each(t *testing.T, test func(*testing.T, Kind)) {
	for _, kind := range []Kind{Embedded, Cluster} {
		t.Run(kind.Name, func(t *testing.T) { test(t, kind) })
	}
}

func opener(t *testing.T, open func() (store.Store, error)) func() store.Store {
	return func() store.Store {
		st, err := open()
		if err != nil {
			t.Fatal(err)
		}
		return st
	}
}
