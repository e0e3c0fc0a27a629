package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Championships break ties by more than the five fields that the results have, so
// a driver who is level with others on all of them must only lie within that tie.
func TestFormulaOneSeasonsComeBackFromTheArchive(t *testing.T) {
	dir := filepath.Join(dataDir, "formula1")
	seasons := map[string][][]string{} // a published row is year, board, position, member and points
	for _, row := range readPublished(t, dir) {
		if row[1] == "driver" {
			seasons[row[0]] = append(seasons[row[0]], row)
		}
	}

	n := startNode(t)
	n.run(`boards: [{id: drivers, operator: add, ranking: competition, period: {every: year, closing: manual},
  fields: [{name: points, decimals: 1}, {name: p1}, {name: p2}, {name: p3}, {name: p4}]}]`, "apply", "-")
	n.run("", "import", "drivers", filepath.Join(dir, "results.csv"), "--map", "member=driver", "--map", "at=date")
	for year := range seasons {
		n.run("", "close", "drivers", year)
	}
	n.Kill()
	n.start()
	if periods := n.run("", "periods", "drivers"); len(seasons) != 16 || strings.Count(periods, "closed") != 16 {
		t.Fatalf("%d seasons are published, and the board has\n%s", len(seasons), periods)
	}

	exact, tied := 0, 0
	for year, published := range seasons {
		season, sharing := n.client.Board("drivers").Period(year), map[int]int{}
		for entry, err := range season.Export(t.Context()) {
			if sharing[entry.Rank]++; err != nil {
				t.Fatal(err)
			}
		}
		for _, row := range published {
			got, err := season.Member(t.Context(), row[3])
			position, parseErr := strconv.Atoi(row[2])
			if err := cmp.Or(err, parseErr); err != nil || string(got.Score) != row[4] || position < got.Rank || position >= got.Rank+sharing[got.Rank] {
				t.Errorf("got %s, %v; want %s", describe(got.Entry), err, row)
			} else if sharing[got.Rank] == 1 {
				exact++
			} else {
				tied++
			}
		}
	}
	if got := fmt.Sprint(exact, " exact, ", tied, " tied"); got != "275 exact, 92 tied" {
		t.Errorf("the positions are %s", got)
	}
}
