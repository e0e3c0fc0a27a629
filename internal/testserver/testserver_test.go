package testserver_test

import (
	"bufio"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/laurel/laurel/internal/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, server *testserver.RedisServer, reply string, command ...any) {
	t.Helper()
	if got, err := server.Do(command...); err != nil || fmt.Sprint(got) != reply {
		t.Fatalf("%v gave %v, %v; want %s", command, got, err, reply)
	}
}

func eachRedis(t *testing.T, test func(*testing.T, testserver.Flavour)) {
	for _, flavour := range []testserver.Flavour{testserver.Redis, testserver.Redis8, testserver.Valkey} {
		t.Run(flavour.Name, func(t *testing.T) { test(t, flavour) })
	}
}

func TestStopSavesAndKillDoesNot(t *testing.T) {
	eachRedis(t, func(t *testing.T, flavour testserver.Flavour) {
		server := testserver.Standalone(flavour).For(t)
		want(t, server, "1", "INCR", "n")
		must(t, server.Restart())
		want(t, server, "2", "INCR", "n")
		server.Kill()
		must(t, server.Start())
		want(t, server, "1", "GET", "n")
	})
}

func TestShared(t *testing.T) {
	first := testserver.Standalone(testserver.Redis).Shared(t)
	if testserver.Standalone(testserver.Redis).Shared(t) != first {
		t.Error("one recipe gave two servers")
	}
	if testserver.Standalone(testserver.Redis, "--save", "").Shared(t) == first {
		t.Error("two recipes gave one server")
	}
}

func TestFailedStartShowsTheLog(t *testing.T) {
	testserver.Standalone(testserver.Redis).Shared(t)
	_, err := testserver.Standalone(testserver.Redis, "--no-such-setting", "1").Start()
	if err == nil || !strings.Contains(err.Error(), "no-such-setting") {
		t.Errorf("got %v, want the server's complaint", err)
	}
}

func TestSecured(t *testing.T) {
	eachRedis(t, func(t *testing.T, flavour testserver.Flavour) {
		server := testserver.Secured(flavour, "~game:*", "+@all").For(t)
		want(t, server, "1", "INCR", "game:n")
		if _, err := server.Do("INCR", "other"); !redis.HasErrorPrefix(err, "NOPERM") {
			t.Errorf("a key outside the rules gave %v", err)
		}
	})
}

func TestSentinelFailsOver(t *testing.T) {
	t.Parallel()
	set := testserver.Sentinel(testserver.Redis).For(t)
	set.Primary.Kill()
	must(t, set.AwaitPrimary(set.Replica))
	want(t, set.Replica, "1", "INCR", "n")
}

func TestClusterServesEverySlot(t *testing.T) {
	t.Parallel()
	cluster := testserver.Cluster(testserver.Redis, true).For(t)
	options, err := redis.ParseClusterURL(cluster.URL())
	must(t, err)
	client := redis.NewClusterClient(options)
	defer client.Close()
	for i, key := range []string{"b", "c", "a"} { // slots 3300, 7365 and 15495
		must(t, client.Incr(t.Context(), key).Err())
		want(t, cluster.Primaries[i], "1", "GET", key)
	}
}

func TestCommitsSurviveAKill(t *testing.T) {
	t.Parallel()
	for _, flavour := range []testserver.Flavour{testserver.MariaDB, testserver.MySQL} {
		t.Run(flavour.Name, func(t *testing.T) {
			server := testserver.SQL(flavour).For(t)
			dsn := server.Database(t)
			if server.Database(t) == dsn {
				t.Fatal("two databases have one name")
			}
			db, err := sql.Open("mysql", dsn)
			must(t, err)
			defer db.Close()
			db.SetMaxIdleConns(0)
			_, err = db.Exec("CREATE TABLE t AS SELECT 7 AS n")
			must(t, err)
			server.Kill()
			must(t, server.Start())
			var n int
			if must(t, db.QueryRow("SELECT n FROM t").Scan(&n)); n != 7 {
				t.Errorf("got %d, want 7", n)
			}
		})
	}
}

// TestServerDiesWithItsParent runs itself as the parent, and kills that.
func TestServerDiesWithItsParent(t *testing.T) {
	const asParent = "LAUREL_TEST_AS_PARENT"
	server := testserver.Standalone(testserver.Redis).Shared(t)
	if os.Getenv(asParent) != "" {
		fmt.Println(server.PID(), server.Dir)
		time.Sleep(time.Minute)
		return
	}
	t.Parallel()
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), asParent+"=1")
	output, err := parent.StdoutPipe()
	must(t, err)
	must(t, parent.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, parent.Process.Kill())
	_ = parent.Wait()
	must(t, err)

	pid, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
	gone := func() bool {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
		_, err := os.Stat(dir)
		return os.IsNotExist(err) && (len(state) == 0 || state[0] == 'Z')
	}
	for deadline := time.Now().Add(30 * time.Second); !gone(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("process %s or its directory %s is still there", pid, dir)
		}
	}
}
