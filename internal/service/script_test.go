package service_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

// TestScripts runs testdata/*.txt on every store. A line is a command with its
// words and name=value options, then "=>" and the answer that it must give. An
// answer that ends in "..." is a prefix. Without "=>" the command must succeed.
func TestScripts(t *testing.T) {
	scripts, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(scripts) == 0 {
		t.Fatal("no scripts", err)
	}
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		for _, path := range scripts {
			t.Run(filepath.Base(path), func(t *testing.T) {
				newWorld(t, kind).play(path)
			})
		}
	})
}

// world is a service with a clock that stands still until a script moves it.
type world struct {
	*service.Service
	t     *testing.T
	open  func() store.Store
	store store.Store
	admin service.Caller
	clock atomic.Int64
	// next and prev are the cursors of the latest page.
	next, prev string
	// received holds the webhook messages that a script has not yet looked at.
	received chan string
	// issued holds the texts of keys and tokens, by the names that a script gave them.
	issued map[string]string
}

func newWorld(t *testing.T, kind teststore.Kind) *world {
	w := &world{t: t, open: kind.New(t), issued: map[string]string{}}
	w.clock.Store(time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC).UnixNano())
	w.start()
	t.Cleanup(func() {
		if report, err := w.store.Check(context.Background(), false); err != nil || len(report.Faults) > 0 {
			t.Errorf("check: %v, %v", report.Faults, err)
		}
		w.stop()
	})
	return w
}

func (w *world) start() {
	w.store = w.open()
	var err error
	w.Service, err = service.New(w.store, service.Options{AdminKey: "key", Now: func() time.Time { return time.Unix(0, w.clock.Load()) }})
	if err == nil {
		w.admin, err = w.Authenticate([]byte("key"))
	}
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) stop() {
	if err := w.store.Close(); err != nil {
		w.t.Error(err)
	}
}

func (w *world) play(script string) {
	text, err := os.ReadFile(script)
	if err != nil {
		w.t.Fatal(err)
	}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			w.expect(fmt.Sprintf("%s:%d", script, i+1), line)
		}
	}
}

func (w *world) expect(place, line string) {
	w.t.Helper()
	command, want, checked := strings.Cut(line, "=>")
	want = strings.TrimSpace(want)
	got, err := w.run(command)
	prefix, partial := strings.CutSuffix(want, "...")
	if !checked && err != nil || checked && got != want && (!partial || !strings.HasPrefix(got, prefix)) {
		w.t.Errorf("%s: %s\n got: %s\nwant: %s", place, command, got, want)
	}
}

// call is a parsed command. If it ends in a JSON object, that is in rest.
type call struct {
	words   []string
	options map[string]string
	rest    string
	caller  service.Caller
}

var (
	token  = regexp.MustCompile(`^\s*(?:([a-z_]+)=)?("(?:[^"\\]|\\.)*"|\S*)`)
	object = regexp.MustCompile(`^\s*\{`)
)

// run returns a command's answer. A refusal's answer is its code and detail.
func (w *world) run(line string) (string, error) {
	c := call{options: map[string]string{}, caller: w.admin}
	for line = strings.TrimSpace(line); line != "" && !object.MatchString(line); {
		parts := token.FindStringSubmatch(line)
		line = line[len(parts[0]):]
		word, err := strconv.Unquote(parts[2])
		if err != nil {
			word = parts[2]
		}
		if parts[1] != "" {
			c.options[parts[1]] = word
		} else {
			c.words = append(c.words, word)
		}
	}
	if c.rest = line; c.options["as"] == "anonymous" {
		c.caller = service.Caller{}
	}
	command := commands[c.words[0]]
	if command == nil {
		command = timeCommands[c.words[0]]
	}
	if command == nil {
		w.t.Fatalf("unknown command %q", c.words[0])
	}
	c.words = c.words[1:]
	answer, err := command(w, c)
	if err != nil {
		answer = fmt.Sprintf("%s: %v", problem.CodeOf(err), err)
	}
	return answer, err
}

func (c call) address() service.Address {
	return service.Address{
		Board: c.words[0], Partition: c.options["partition"],
		Period: c.options["period"], Snapshot: c.options["snapshot"], Compare: c.options["compare"],
	}
}

func (c call) number(name string, fallback int) int {
	if n, err := strconv.Atoi(c.options[name]); err == nil {
		return n
	}
	return fallback
}

// text returns an option, or nil if it is absent.
func (c call) text(name string) []byte {
	if value, ok := c.options[name]; ok {
		return []byte(value)
	}
	return nil
}

func asBytes(words []string) [][]byte {
	all := make([][]byte, len(words))
	for i, word := range words {
		all[i] = []byte(word)
	}
	return all
}
