package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
	"github.com/laurel/laurel/internal/testserver"
)

func TestImportReportsWhatItDid(t *testing.T) {
	s := newShell(t)
	s.apply("{id: b, operator: add}")
	file := tempFile(t, "scores.csv", "Player;Score;Note\nann;1.200;x\nbob;oops;y\nann;0;z\n")
	s.fails("--map member=COLUMN", "import", "b", file)
	s.fails("--decimal-mark", "import", "b", file, "--map", "member=player", "--skip-bad")
	line := []string{"import", "b", file, "--map", "member=player", "--decimal-mark", "comma"}
	s.fails("nothing was imported, because of a bad row (--skip-bad imports the others):\n  line 3, column \"Score\"", line...)

	line = append(line, "--skip-bad")
	status, stdout, stderr := s.run(t.Context(), line)
	if status != 0 || stdout != "Imported 2 rows into b: 1 applied, 1 unchanged. Skipped 1 bad row.\n" ||
		!strings.Contains(stderr, "skipped line 3") || !strings.Contains(stderr, "a file of their own") ||
		!strings.Contains(stderr, `Columns not imported: "Note"`) {
		t.Errorf("status %d, output %q and %q", status, stdout, stderr)
	}
	s.says("Already imported", line...)
	s.says(`"applied":1`, append(line, "--again", "--json")...)
	s.says("2400", "top", "b")
}

func TestImportNeedsOneSource(t *testing.T) {
	s := newShell(t)
	s.apply("{id: b}")
	s.fails("name one source", "import", "b")
	s.fails("name one source", "import", "b", "-", "--zset", "z")
	s.fails("is a directory: name a file", "import", "b", t.TempDir())
	s.fails("TARGET=COLUMN", "import", "b", "-", "--map", "member")
	s.fails("no partitions", "import", "b", "-", "--partition", "p")
}

func TestImportFromRedis(t *testing.T) {
	redis := testserver.Secured(testserver.Redis, "~z", "+@read", "+@connection", "+zadd", "+cluster|slots", "+cluster|shards").For(t)
	if _, err := redis.Do("ZADD", "z", 7, "ann"); err != nil {
		t.Fatal(err)
	}
	address := redis.URL() + "?ca_file=" + url.QueryEscape(redis.CAFile)
	s := newShell(t)
	s.apply("{id: b, partitions: independent}")
	s.fails("--partition", "import", "b", "--from-redis", address, "--zset", "z")
	s.ok("import", "b", "--from-redis", address, "--zset", "z", "--partition", "p")
	s.says(`"member":"ann","score":7`, "export", "b", "--format", "jsonl")
}

func TestExportFormats(t *testing.T) {
	s := newShell(t)
	s.apply("{id: b}, {id: copy}")
	const entry = `{"rank":1,"member":"007","score":5,"at":"2024-01-31T00:00:00.000000001Z","meta":{"a":1}}` + "\n"
	s.piping(entry).ok("import", "b", "-")
	s.prints("\ufeffrank,member,score,at,meta\n"+`1,"=""007""",5,2024-01-31T00:00:00.000000001Z,"{""a"":1}"`+"\n", "export", "b")
	s.piping(s.ok("export", "b")).ok("import", "copy", "-")

	path := filepath.Join(t.TempDir(), "copy.JSONL")
	s.ok("export", "copy", path)
	if got, err := os.ReadFile(path); string(got) != entry {
		t.Errorf("got %q, %v", got, err)
	}
	s.fails("csv or jsonl", "export", "b", "--format", "xlsx")
	s.fails("give --format", "export", "b", filepath.Join(t.TempDir(), "b.json"))
	nowhere := filepath.Join(t.TempDir(), "missing", "b.csv")
	s.fails("cannot write "+nowhere, "export", "b", nowhere)
}

func TestInfinitiesImportBackIntoASortedSet(t *testing.T) {
	running := servertest.Start(t, func(c *server.Config) { c.RESPAddr = "127.0.0.1:0" })
	s := shell{t: t, env: map[string]string{"LAUREL_URL": running.URL(), "LAUREL_KEY": servertest.AdminKey}}
	sets := redis.NewClient(&redis.Options{Addr: running.RESPAddr(), Password: servertest.AdminKey})
	defer sets.Close()
	for _, zadd := range [][]any{{"ZADD", "z", "inf", "top", 1, "a", "-inf", "end"}, {"ZADD", "csv", 1, "a"}, {"ZADD", "jsonl", 1, "a"}} {
		if err := sets.Do(t.Context(), zadd...).Err(); err != nil {
			t.Fatal(err)
		}
	}
	s.apply("{id: finite, fields: [{name: score, type: float}]}")
	for _, format := range []string{"csv", "jsonl"} {
		exported := s.ok("export", "z", "--format", format)
		s.piping(exported).ok("import", format, "-")
		s.prints(exported, "export", format, "--format", format)
		s.piping(exported).fails(`"inf" is not a number`, "import", "finite", "-")
	}
}

func TestACutExportLeavesTheFileAlone(t *testing.T) {
	s := newShell(t)
	s.apply("{id: b}")
	server, err := url.Parse(s.env["LAUREL_URL"])
	if err != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.Handle("/", httputil.NewSingleHostReverseProxy(server))
	routes.HandleFunc("/v1/boards/b/export", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, `{"rank":1,"member":"ann","score":5}`)
	})
	proxy := httptest.NewServer(routes)
	defer proxy.Close()

	path := tempFile(t, "b.csv", "yesterday")
	s.fails("broke off", "export", "b", path, "--url", proxy.URL)
	if got, err := os.ReadFile(path); string(got) != "yesterday" {
		t.Errorf("got %q, %v", got, err)
	}
}
