package service_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/laurel/laurel/internal/backup"
	"github.com/laurel/laurel/internal/frozen"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
)

// Each directory in storedDir is named after a release. Its stored.zip holds what that release
// made of write.txt, and read.txt says what every later one must find there.
const (
	storedDir = "testdata/stored"
	storedZip = "stored.zip"

	dataDir        = "data"
	dumpFile       = "mysql.sql"
	backupFile     = "backup.laurel"
	embeddedIssued = "issued-embedded.json"
	clusterIssued  = "issued-cluster.json"
)

// unstoredSpaces gives, for each key space that no stored data has, the reason.
var unstoredSpaces = map[string]string{}

var release = flag.String("release", "", "the directory in "+storedDir+" whose "+storedZip+" TestWriteStoredData writes")

func TestStoredDataOpens(t *testing.T) {
	for dir, files := range storedData(t) {
		read := func(t *testing.T, kind teststore.Kind, issued string) {
			w := newWorld(t, kind)
			must(t, json.Unmarshal(readFile(t, files, issued), &w.issued))
			// No dump holds Redis, and a check counts an index that was never asked for as a fault.
			defer w.expect(dir, "reindex => none")
			w.play(filepath.Join(dir, "read.txt"))
		}
		t.Run(filepath.Base(dir)+"/data directory", func(t *testing.T) {
			copied := t.TempDir()
			data, err := fs.Sub(files, dataDir)
			must(t, err)
			must(t, os.CopyFS(copied, data))
			read(t, teststore.EmbeddedIn(copied), embeddedIssued)
		})
		t.Run(filepath.Base(dir)+"/dump", func(t *testing.T) {
			dsn := testserver.SQL(testserver.MariaDB).Shared(t).Database(t)
			runMariaDB(t, "mariadb", dsn, readFile(t, files, dumpFile))
			read(t, teststore.ClusterIn(dsn), clusterIssued)
		})
		t.Run(filepath.Base(dir)+"/backup", func(t *testing.T) {
			teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
				open := kind.New(t)
				target := open()
				_, err := backup.Restore(t.Context(), target, bytes.NewReader(readFile(t, files, backupFile)))
				must(t, target.Close())
				must(t, err)
				read(t, teststore.Kind{New: func(*testing.T) func() store.Store { return open }}, embeddedIssued)
			})
		})
	}
}

func TestStoredDataHasEverySpace(t *testing.T) {
	found := map[string]bool{}
	for _, files := range storedData(t) {
		r, err := frozen.NewReader(bytes.NewReader(readFile(t, files, backupFile)))
		must(t, err)
		must(t, r.Each(func(b frozen.Block) error {
			for _, pair := range b.Pairs {
				found[fmt.Sprintf("%02X", pair.Key.Space())] = true
			}
			return nil
		}))
	}
	source := readFile(t, os.DirFS("../store"), "key.go")
	spaces := regexp.MustCompile(`(?m)^\t([A-Z]\w*) +Space = 0x(\w\w)`).FindAllStringSubmatch(string(source), -1)
	if len(spaces) < len(found) {
		t.Errorf("the stored data has %d spaces, and key.go only %d", len(found), len(spaces))
	}
	for _, space := range spaces {
		if name := space[1]; found[space[2]] == (unstoredSpaces[name] != "") {
			t.Errorf("store.%s must be either in the stored data or in unstoredSpaces: see Upgrades in docs/storage.md", name)
		}
	}
}

func TestWriteStoredData(t *testing.T) {
	if *release == "" {
		t.Skip("it writes only with -release")
	}
	dir, out := filepath.Join(storedDir, *release), t.TempDir()
	save := func(name string, content []byte) { must(t, os.WriteFile(filepath.Join(out, name), content, 0o600)) }
	dsn := testserver.SQL(testserver.MariaDB).Shared(t).Database(t)

	// A world closes its store when its subtest ends.
	t.Run("embedded", func(t *testing.T) {
		w := newWorld(t, teststore.EmbeddedIn(filepath.Join(out, dataDir)))
		w.play(filepath.Join(dir, "write.txt"))
		snapshot, err := w.store.Snapshot(t.Context())
		must(t, err)
		defer snapshot.Close()
		var stream bytes.Buffer
		must(t, backup.Write(t.Context(), snapshot, &stream))
		save(backupFile, stream.Bytes())
		save(embeddedIssued, store.MustJSON(w.issued))
	})
	t.Run("cluster", func(t *testing.T) {
		w := newWorld(t, teststore.ClusterIn(dsn))
		w.play(filepath.Join(dir, "write.txt"))
		save(clusterIssued, store.MustJSON(w.issued))
	})
	save(dumpFile, runMariaDB(t, "mariadb-dump", dsn, nil, "--single-transaction", "--hex-blob", "--skip-comments"))

	files := os.DirFS(out)
	checkpoints, _ := fs.Glob(files, dataDir+"/checkpoint-*")
	head := binary.LittleEndian.Uint64(readFile(t, files, dataDir+"/HEAD"))
	if len(checkpoints) != 1 || strings.HasSuffix(checkpoints[0], fmt.Sprintf("-%020d", head)) {
		t.Errorf("%v at commit %d: write.txt must end with a restart and then too few writes for another checkpoint", checkpoints, head)
	}
	if t.Failed() {
		return
	}
	var zipped bytes.Buffer
	z := zip.NewWriter(&zipped)
	must(t, z.AddFS(files))
	must(t, z.Close())
	must(t, os.WriteFile(filepath.Join(dir, storedZip), zipped.Bytes(), 0o644))
}

// storedData returns the contents of each release's zip, by its directory.
func storedData(t *testing.T) map[string]fs.FS {
	releases, err := os.ReadDir(storedDir)
	must(t, err)
	all := map[string]fs.FS{}
	for _, entry := range releases {
		dir := filepath.Join(storedDir, entry.Name())
		z, err := zip.OpenReader(filepath.Join(dir, storedZip))
		must(t, err)
		t.Cleanup(func() { z.Close() })
		all[dir] = z
	}
	return all
}

// runMariaDB runs one of MariaDB's client programs on a database, and returns its output.
func runMariaDB(t *testing.T, program, dsn string, input []byte, args ...string) []byte {
	if _, err := exec.LookPath(program); err != nil {
		testserver.Need(t, fmt.Errorf("%s: %w", program, testserver.ErrMissing))
	}
	config, err := mysql.ParseDSN(dsn)
	must(t, err)
	host, port, err := net.SplitHostPort(config.Addr)
	must(t, err)
	login := []string{"--no-defaults", "--protocol=tcp", "--host=" + host, "--port=" + port, "--user=" + config.User, config.DBName}
	command := exec.CommandContext(t.Context(), program, append(login, args...)...)
	command.Stdin, command.Stderr = bytes.NewReader(input), t.Output()
	output, err := command.Output()
	must(t, err)
	return output
}

func readFile(t *testing.T, files fs.FS, name string) []byte {
	t.Helper()
	content, err := fs.ReadFile(files, name)
	must(t, err)
	return content
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
