// Package clienttest plays one week of a leaderboard through each popular Redis
// client. Those in other languages are programs in testdata, and are skipped
// until testdata/install has run.
package clienttest

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
	"github.com/laurel/laurel/internal/testserver"
)

const password = servertest.AdminKey

// target is an empty server.
type target struct {
	host, port string
	laurel     bool
}

func newTarget(t *testing.T, addr string, laurel bool) target {
	t.Helper()
	host, port, err := net.SplitHostPort(addr)
	testserver.Need(t, err)
	return target{host, port, laurel}
}

func (to target) connect(t *testing.T) *redis.Client {
	rdb := redis.NewClient(&redis.Options{Addr: net.JoinHostPort(to.host, to.port), Password: password})
	t.Cleanup(func() { rdb.Close() })
	return rdb
}

func startLaurel(t *testing.T) *server.Server {
	return servertest.Start(t, func(c *server.Config) {
		c.RESPAddr, c.ProfilePrefixes = "127.0.0.1:0", []string{"user:info:"}
	})
}

// onEachTarget plays on both kinds of board, and on Redis, which shows that what a program expects is right.
func onEachTarget(t *testing.T, play func(*testing.T, target)) {
	for name, start := range map[string]func(*testing.T) target{
		"sorted set": func(t *testing.T) target { return newTarget(t, startLaurel(t).RESPAddr(), true) },
		"defined board": func(t *testing.T) target {
			laurel := startLaurel(t)
			api, err := client.New(laurel.URL(), password)
			testserver.Need(t, err)
			_, err = api.Board("weekly").Define(t.Context(), client.Definition{}, client.DefineOptions{})
			testserver.Need(t, err)
			return newTarget(t, laurel.RESPAddr(), true)
		},
		"Redis": func(t *testing.T) target {
			return newTarget(t, testserver.Standalone(testserver.Redis8, "--requirepass", password).For(t).Addr, false)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			to := start(t)
			play(t, to)
			expectEndOfWeek(t, to)
		})
	}
}

// expectEndOfWeek looks at what every program leaves, so that one cannot pass by ending early.
func expectEndOfWeek(t *testing.T, to target) {
	ctx, rdb := t.Context(), to.connect(t)
	expect(t, rdb.ZRevRangeWithScores(ctx, "weekly", 0, -1), []redis.Z{z("dee", 1.2e7), z("cy", 110), z("bob", 100), z("ann", 90)})
	expect(t, rdb.ZMScore(ctx, "season", "ann", "fay"), []float64{101, 14000})
	expect(t, rdb.Exists(ctx, "daily"), 0)
	expect(t, rdb.HGetAll(ctx, "user:info:ann"), map[string]string{"name": "Ann 🏆", "level": "7"})
	if left, err := rdb.TTL(ctx, "season").Result(); err != nil || left < 55*time.Minute || left > time.Hour {
		t.Errorf("the season ends in %v (%v), want about an hour", left, err)
	}
}

func z(member string, score float64) redis.Z { return redis.Z{Member: member, Score: score} }

func expect[T any](t *testing.T, cmd interface{ Result() (T, error) }, want T) {
	t.Helper()
	if got, err := cmd.Result(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v: got %v (%v), want %v", cmd, got, err, want)
	}
}

// installed returns the path of something that testdata/install makes.
func installed(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("testdata", name)
	if found, _ := filepath.Glob(path); found == nil {
		testserver.Need(t, fmt.Errorf("%s is %w: run internal/resp/clienttest/testdata/install", name, testserver.ErrMissing))
	}
	return path
}

// command gives up on a program that hangs, as clients that reconnect for ever do.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, program, args...)
}

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func playProgram(t *testing.T, program string, args ...string) {
	onEachTarget(t, func(t *testing.T, to target) {
		cmd := command(t, program, args...)
		cmd.Env = append(cmd.Environ(), "REDIS_HOST="+to.host, "REDIS_PORT="+to.port, "REDIS_PASSWORD="+password, fmt.Sprint("ON_LAUREL=", to.laurel))
		run(t, cmd)
	})
}

func TestRedisPy(t *testing.T) {
	playProgram(t, installed(t, "python/venv/bin/python"), "testdata/python/leaderboard.py")
}

func TestNodeRedis(t *testing.T) {
	installed(t, "node/node_modules/redis")
	playProgram(t, "node", "testdata/node/node-redis.js")
}

func TestIORedis(t *testing.T) {
	installed(t, "node/node_modules/ioredis")
	playProgram(t, "node", "testdata/node/ioredis.js")
}

func TestJava(t *testing.T) {
	classes := t.TempDir()
	classPath := installed(t, "java/lib/*") + string(filepath.ListSeparator) + classes
	sources, err := filepath.Glob("testdata/java/*.java")
	testserver.Need(t, err)
	// The two warnings that are off are about the libraries.
	flags := []string{"-encoding", "UTF-8", "-Xlint:all,-classfile,-path", "-Werror", "-proc:none", "-cp", classPath, "-d", classes}
	run(t, command(t, "javac", append(flags, sources...)...))
	for _, library := range []string{"Jedis", "Spring", "Redisson"} {
		t.Run(library, func(t *testing.T) {
			playProgram(t, "java", "-XX:TieredStopAtLevel=1", "-cp", classPath, "With"+library)
		})
	}
}
