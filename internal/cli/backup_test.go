package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/laurel/laurel/internal/server/servertest"
	"github.com/laurel/laurel/internal/testserver"
)

func TestBackupRestoresIntoANewDirectory(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: b}")
	sh.ok("submit", "b", "ann", "9007199254740993", "--meta", `{"level":3}`)
	file, fromFile, fromPipe := filepath.Join(t.TempDir(), "b.laurel"), t.TempDir(), t.TempDir()
	sh.fails("does not accept the key", "backup", file, "--key", "wrong")
	sh.ok("backup", file)
	stream := sh.ok("backup", "-")

	sh.prints("Verified 1 board with 1 entry.\n", "restore", file, "--dry-run", "--data", fromFile)
	sh.prints("Restored 1 board with 1 entry.\n", "restore", file, "--data", fromFile)
	sh.fails("holds data", "restore", file, "--data", fromFile)
	sh.piping(stream[:len(stream)-1]).fails("damaged", "restore", "-", "--data", fromPipe)
	shell{t: t}.fails("restore into this store has not finished", append(freePorts, "--data", fromPipe)...)
	sh.piping(stream).ok("restore", "-", "--data", fromPipe)

	for _, dir := range []string{fromFile, fromPipe} {
		_, restored := serveDir(t, dir)
		restored.prints(sh.ok("top", "b", "--json"), "top", "b", "--json")
		sh.fails("another Laurel process", "restore", file, "--data", dir)
	}
}

func TestBackupMovesAServerToACluster(t *testing.T) {
	redis, sql := testserver.Standalone(testserver.Redis).For(t), testserver.SQL(testserver.MariaDB).For(t)
	cluster := []string{"--redis", redis.URL(), "--mysql", sql.Database(t), "--redis-prefix", "moved:"}
	sh := newShell(t)
	sh.apply("{id: b, operator: add}")
	sh.ok("submit", "b", "ann", "5")
	sh.piping(sh.ok("backup", "-")).ok(append([]string{"restore", "-"}, cluster...)...)

	node := serve(t, "msg=serving", append(cluster, "--admin-key", servertest.AdminKey)...)
	sh.says(`"score":7`, "submit", "b", "ann", "2", "--json", "--url", node.url)
	if keys, err := redis.Do("KEYS", "moved:*"); err != nil || len(keys.([]any)) == 0 {
		t.Errorf("Redis holds %v under the prefix; error: %v", keys, err)
	}
}

func TestFailedBackupKeepsTheOlderFile(t *testing.T) {
	sh := newShell(t)
	stream := sh.ok("backup", "-")
	cutShort := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(stream[:len(stream)-1]))
	}))
	defer cutShort.Close()

	file := tempFile(t, "b.laurel", "older")
	sh.fails("incomplete", "backup", file, "--url", cutShort.URL)
	sh.fails("not a plain file", "backup", filepath.Dir(file))
	content, _ := os.ReadFile(file)
	if files, _ := os.ReadDir(filepath.Dir(file)); string(content) != "older" || len(files) != 1 {
		t.Errorf("the directory holds %v, and the file %q", files, content)
	}
}
