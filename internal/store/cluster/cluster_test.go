package cluster

import (
	"fmt"
	"log/slog"
	"sync/atomic"
	"testing"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/storetest"
	"github.com/laurel/laurel/internal/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

var (
	standalone = testserver.Standalone(testserver.Redis)
	sharded    = testserver.Cluster(testserver.Redis, false)
	mariadb    = testserver.SQL(testserver.MariaDB)

	prefixes atomic.Int64
)

// options returns an empty database, and a key prefix of its own in the given Redis.
func options(t testing.TB, redisURL string, sql testserver.Recipe[*testserver.SQLServer]) Options {
	return Options{
		RedisURL:  redisURL,
		MySQLDSN:  sql.Shared(t).Database(t),
		KeyPrefix: fmt.Sprintf("test%d:", prefixes.Add(1)),
		Logger:    slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
}

func conform(t *testing.T, redisURL string, sql testserver.Recipe[*testserver.SQLServer], hot int) {
	storetest.Run(t, storetest.Harness{Hot: hot, New: func(t *testing.T) storetest.Opener {
		opts := options(t, redisURL, sql)
		return func() (store.Store, error) { return Open(t.Context(), opts) }
	}})
}

func TestConformance(t *testing.T) {
	for _, hot := range []int{0, 7} {
		t.Run(fmt.Sprintf("standalone/hot=%d", hot), func(t *testing.T) { conform(t, standalone.Shared(t).URL(), mariadb, hot) })
		t.Run(fmt.Sprintf("cluster/hot=%d", hot), func(t *testing.T) { conform(t, sharded.Shared(t).URL(), mariadb, hot) })
	}
}
