package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/laurel/laurel/client"
)

// The data is under other licences, so it is kept beside the repository.
var dataDir = cmp.Or(os.Getenv("LAUREL_TEST_DATA"), "../../../shared/data")

// readPublished returns the rows of a data set's published tables, or skips the test.
func readPublished(t *testing.T, dir string) [][]string {
	t.Helper()
	return readRows(t, filepath.Join(dir, "published.csv"))
}

func readRows(t *testing.T, path string) [][]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("%s is absent: LAUREL_TEST_DATA names the directory of real results", path)
	}
	rows, parseErr := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || parseErr != nil || len(rows) == 0 {
		t.Fatalf("%d published rows, %v, %v", len(rows), err, parseErr)
	}
	return rows[1:]
}

func TestPremierLeagueTablesSurviveAKill(t *testing.T) {
	leagueDir := filepath.Join(dataDir, "premier-league")
	published := readPublished(t, leagueDir)
	if len(published) != 546 {
		t.Fatalf("%d published rows", len(published))
	}

	n := startNode(t)
	n.run("boards: [{id: league, operator: add, partitions: independent, fields: [{name: points}, {name: goal_difference}, {name: goals_for}]}]", "apply", "-")
	n.run("", "import", "league", filepath.Join(leagueDir, "results.csv"), "--map", "member=team", "--map", "partition=season", "--map", "at=date")
	n.Kill()
	n.start()

	// A published row is season, rank, team and the three totals.
	tables := map[string][]string{}
	for _, row := range published {
		season, want := row[0], strings.Join(row[1:], " ")
		tables[season] = append(tables[season], want)
		standing, err := n.client.Board("league").Partition(season).Member(t.Context(), row[2])
		if got := describe(standing.Entry); err != nil || got != want {
			t.Errorf("%s over HTTP: got %s, %v; want %s", season, got, err, want)
		}
	}
	for season, want := range tables {
		var printed []string
		for line := range strings.Lines(n.run("", "top", "league", "--partition", season, "--limit", "100")) {
			printed = append(printed, strings.Join(strings.Fields(line), " "))
		}
		// The rows stand between a header and a count.
		if len(printed) < 2 || !slices.Equal(printed[1:len(printed)-1], want) {
			t.Errorf("laurel top prints for %s\n%s\nwant\n%s", season, strings.Join(printed, "\n"), strings.Join(want, "\n"))
		}
	}
}

func describe(entry client.Entry) string {
	words := []string{strconv.Itoa(entry.Rank), entry.Member}
	for _, value := range entry.Fields {
		words = append(words, string(value.Number))
	}
	return strings.Join(words, " ")
}

// Both processes die at the worst moment: a chunk is committed, and the
// importer has not heard so.
func TestAKilledImportResumes(t *testing.T) {
	const members, rounds = 1000, 45
	var file strings.Builder
	file.WriteString("member,score\n")
	for i := range members * rounds {
		fmt.Fprintf(&file, "m%d,1\n", i%members)
	}
	n := startNode(t)
	n.run("boards: [{id: b, operator: add}]", "apply", "-")

	for pass, args := range [][]string{{"import", "b", "-"}, {"import", "b", "-", "--again"}} {
		n.killAtSecondChunk(file.String(), args)
		n.start()
		if got := n.run(file.String(), args...); !strings.Contains(got, "25000 rows into b, after 20000 in an earlier run") {
			t.Fatalf("%q printed %s", args, got)
		}
		if got := n.run(file.String(), "import", "b", "-"); !strings.Contains(got, "Already imported") {
			t.Fatalf("a finished import printed %s", got)
		}
		total := client.Int(int64((pass + 1) * rounds))
		if right, err := n.client.Board("b").Count(t.Context(), total, total); err != nil || right != members {
			t.Fatalf("%d members have the total %s; %v", right, total, err)
		}
	}
}

func (n *node) killAtSecondChunk(stdin string, args []string) {
	n.t.Helper()
	chunks, withheld, release := 0, make(chan struct{}), make(chan struct{})
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: n.Addr})
	forward.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	forward.ModifyResponse = func(reply *http.Response) error {
		if reply.Request.Method == http.MethodPost {
			if chunks++; chunks == 2 {
				close(withheld)
				<-release
				return errors.New("the reply is lost")
			}
		}
		return nil
	}
	proxy := httptest.NewServer(forward)
	defer proxy.Close()
	defer close(release)

	cmd := n.command(stdin, append(args, "--url", proxy.URL)...)
	if err := cmd.Start(); err != nil {
		n.t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		n.t.Fatalf("the import ended by itself: %v: %s", err, cmd.Stderr)
	case <-withheld:
	}
	if err := cmd.Process.Kill(); err != nil {
		n.t.Fatal(err)
	}
	<-ended
	n.Kill()
}
