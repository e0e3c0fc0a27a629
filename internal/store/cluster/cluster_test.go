package cluster

import (
	"fmt"
	"log/slog"
	"net/url"
	"strings"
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
	mysql      = testserver.SQL(testserver.MySQL)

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

func TestConformance(t *testing.T) {
	for name, redisURL := range map[string]func(*testing.T) string{
		"standalone": func(t *testing.T) string { return standalone.Shared(t).URL() },
		"cluster":    func(t *testing.T) string { return sharded.Shared(t).URL() },
	} {
		for _, hot := range []int{0, 7} {
			t.Run(fmt.Sprintf("%s/hot=%d", name, hot), func(t *testing.T) {
				t.Parallel()
				storetest.Run(t, storetest.Harness{Hot: hot, New: func(t *testing.T) storetest.Opener {
					opts := options(t, redisURL(t), mariadb)
					return func() (store.Store, error) { return Open(t.Context(), opts) }
				}})
			})
		}
	}
}

func TestServers(t *testing.T) {
	for name, start := range map[string]func(*testing.T) Options{
		"Redis 8 and MySQL": func(t *testing.T) Options {
			return options(t, testserver.Standalone(testserver.Redis8).For(t).URL(), mysql)
		},
		"Valkey": func(t *testing.T) Options {
			return options(t, testserver.Standalone(testserver.Valkey).For(t).URL(), mariadb)
		},
		"TLS and an ACL user": func(t *testing.T) Options {
			redis := testserver.Secured(testserver.Redis, strings.Fields(aclRules)...).For(t)
			opts := options(t, redis.URL()+"?ca_file="+url.QueryEscape(redis.CAFile), mariadb)
			opts.KeyPrefix = ""
			return opts
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := openPair(t, start(t), 0)
			for salt, hot := range []int{0, 100, 0} {
				p.ref.Hot = hot
				p.put(p.a, crowd(smallRows+500, salt)...)
				p.wantHealthy()
			}
			must(t, p.a.sweep(t.Context()))
			must(t, p.a.Ready(t.Context()))
		})
	}
}

// aclRules are those that docs/cluster.md recommends.
const aclRules = "~laurel:* +@read +@write +@scripting +@connection -@dangerous +cluster|slots +cluster|shards +role"

func TestBadOptionsNameTheRemedyAndNoPassword(t *testing.T) {
	good := options(t, standalone.Shared(t).URL(), mariadb)
	for want, spoil := range map[string]func(*Options){
		"redis://user:password@host": func(o *Options) { o.RedisURL = "redis://ann:secret@127.0.0.1:port" },
		"percent-encode":             func(o *Options) { o.RedisURL = "redis://ann:secret/x@127.0.0.1:1" },
		"in the password":            func(o *Options) { o.RedisURL = "redis://:1/secret@127.0.0.1:1" },
		"is not of the form":         func(o *Options) { o.MySQLDSN = "ann:secret/x@tcp(127.0.0.1:1)" },
		"needs the scheme rediss":    func(o *Options) { o.RedisURL += "?ca_file=ca.pem" },
		"choose another":             func(o *Options) { o.KeyPrefix = "{game}:" },
		"user:password@tcp(":         func(o *Options) { o.MySQLDSN = "ann:secret@127.0.0.1" },
		"names no database":          func(o *Options) { o.MySQLDSN = "ann:secret@tcp(127.0.0.1)/" },
	} {
		opts := good
		spoil(&opts)
		if _, err := Open(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func open(t testing.TB, opts Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), opts)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func command(t testing.TB, redis *testserver.RedisServer, args ...any) any {
	t.Helper()
	reply, err := redis.Do(args...)
	must(t, err)
	return reply
}
