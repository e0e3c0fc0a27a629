package service_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
)

type cell struct{ partition, member string }

// scoresOf returns the first field of every entry of a board.
func (w *world) scoresOf(boardID string) map[cell]int64 {
	w.t.Helper()
	export, err := w.Export(w.t.Context(), w.admin, service.Address{Board: boardID})
	if err != nil {
		w.t.Fatal(boardID, err)
	}
	defer export.Close()
	all := map[cell]int64{}
	err = export.Each(w.t.Context(), func(l *standings.Listing) error {
		for _, e := range l.Entries {
			all[cell{strings.Clone(l.Partition), string(row.AppendID(nil, e.Row.Member()))}] = int64(l.Rules.FirstValue(e.Row))
		}
		return nil
	})
	if err != nil {
		w.t.Fatal(boardID, err)
	}
	return all
}

func (w *world) setVIP(player string, vip bool) {
	err := w.RemoveFromSegment(w.t.Context(), w.admin, "vip", []byte(player))
	if vip && err == nil {
		_, err = w.AddToSegment(w.t.Context(), w.admin, "vip", [][]byte{[]byte(player)}, 0)
	}
	if err != nil {
		w.t.Fatal(err)
	}
}

// derivation is a derived board, and its meaning as users read it.
type derivation struct {
	id, sources, aggregate string
	keep, byGroup, vip     bool
}

func (d derivation) definition() string {
	source := fmt.Sprintf(`"boards": ["%s"], "aggregate": %q`, strings.ReplaceAll(d.sources, " ", `", "`), d.aggregate)
	for key, on := range map[string]bool{`"partitions": "keep"`: d.keep, `"by": "group"`: d.byGroup, `"segment": "vip"`: d.vip} {
		if on {
			source += ", " + key
		}
	}
	return fmt.Sprintf(`define %s {"source": {%s}}`, d.id, source)
}

func (d derivation) recompute(w *world, groups map[string]string, vips map[string]bool) map[cell]int64 {
	want := map[cell]int64{}
	for source := range strings.FieldsSeq(d.sources) {
		for at, score := range w.scoresOf(source) {
			if d.vip && !vips[at.member] || d.byGroup && groups[at.member] == "" {
				continue
			}
			if d.byGroup {
				at.member = groups[at.member]
			}
			if !d.keep {
				at.partition = ""
			}
			if old, exists := want[at]; d.aggregate == "sum" {
				want[at] = old + score
			} else if !exists || score > old {
				want[at] = score
			}
		}
	}
	return want
}

func TestDerivedBoardsEqualARecomputation(t *testing.T) {
	derivations := []derivation{
		{id: "best", sources: "flat split moving rolling", aggregate: "best"},
		{id: "sum", sources: "flat split moving rolling", aggregate: "sum"},
		{id: "kept", sources: "split moving", aggregate: "sum", keep: true},
		{id: "mirror", sources: "moving", aggregate: "best", keep: true},
		{id: "guilds", sources: "flat split", aggregate: "sum", byGroup: true},
		{id: "champions", sources: "moving split", aggregate: "best", byGroup: true, keep: true},
		{id: "diamond", sources: "best sum flat", aggregate: "sum"},
		{id: "nested", sources: "kept", aggregate: "sum", byGroup: true},
		{id: "vips", sources: "split", aggregate: "best", keep: true, vip: true},
		{id: "vipguilds", sources: "sum", aggregate: "sum", byGroup: true, vip: true},
	}
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		for seed := range testserver.Rounds(t) {
			random, w := rand.New(rand.NewPCG(uint64(seed), 6)), newWorld(t, kind)
			do := func(format string, args ...any) { w.expect(fmt.Sprint("seed ", seed), fmt.Sprintf(format, args...)) }
			do(`define flat {"operator": "add", "ties": "id_desc"}`)
			do(`define split {"partitions": "independent"}`)
			do(`define moving {"operator": "add", "partitions": "exclusive"}`)
			do(`define rolling {"operator": "add", "window": {"length": "3h", "step": "1h"}}`)
			groups, vips := map[string]string{}, map[string]bool{}
			const steps = 200
			for step := range steps {
				player, partition, score := fmt.Sprint("p", random.IntN(8)), fmt.Sprint("partition=", random.IntN(3)), random.IntN(21)-5
				table := []string{"flat", "rolling", "split " + partition, "moving " + partition}[random.IntN(4)]
				switch n := random.IntN(100); {
				case n < 50:
					if got, _ := w.run(fmt.Sprintf("submit %s %s %d", table, player, score)); strings.Contains(got, ":") && !strings.HasPrefix(got, "banned") {
						t.Fatal(got)
					}
				case n < 58:
					_, _ = w.run(fmt.Sprintf("remove %s %s", table, player))
				case n < 70:
					groups[player] = fmt.Sprint("g", random.IntN(3))
					do("join %s %s", groups[player], player)
				case n < 74 && groups[player] != "":
					do("leave %s %s", groups[player], player)
					delete(groups, player)
				case n < 82:
					vips[player] = !vips[player]
					w.setVIP(player, vips[player])
				case n < 85:
					do("ban %s for=2h", player)
				case n < 90:
					do("unban %s", player)
				case n < 93:
					do("wipe split %s", partition)
				case n < 99:
					do("wait 1h")
				default:
					do("restart")
				}
				// The boards are defined along the way, so that they are filled from whatever is there.
				defined := derivations[:min(step/8+1, len(derivations))]
				if step%8 == 0 {
					do("%s", defined[len(defined)-1].definition())
				}
				for _, d := range defined {
					if step%40 != 39 {
						break
					}
					if got, want := w.scoresOf(d.id), d.recompute(w, groups, vips); !maps.Equal(got, want) || step == steps-1 && len(want) == 0 && !d.vip {
						t.Fatalf("seed %d, step %d: %s has %v, want %v", seed, step, d.id, got, want)
					}
				}
			}
		}
	})
}

// Filling, wiping, a window's large step and paying a group each work in chunks.
func TestDerivedBoardsOfManyChunks(t *testing.T) {
	const players = 5200
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		if testing.Short() && kind.Name != "embedded" {
			t.Skip("slow under the race detector")
		}
		w := newWorld(t, kind)
		do := func(line string) { w.expect("many", line) }
		var ids, scores strings.Builder
		for i := range players {
			fmt.Fprintf(&ids, " p%d", i)
			fmt.Fprintf(&scores, " p%d 1", i)
		}
		do(`define rolling {"operator": "add", "partitions": "independent", "window": {"length": "1h", "step": "1h"}}`)
		do("batch rolling partition=big" + scores.String())
		for i := range 110 {
			do(fmt.Sprintf("submit rolling partition=%d p0 1", i))
		}
		do("regroup all" + ids.String())
		do(`define total {"source": {"boards": ["rolling"], "by": "group"}}`)
		do("top total => 1 all 5310")
		do("wait 1h")
		do("top total => none")
		do("batch rolling partition=big" + scores.String())
		do("wipe rolling partition=big")
		do("top total => none")

		do(`define war {"subject": "group", "period": {"every": "manual"}, "rewards": [{"ranks": "1-2", "grant": 1}]}`)
		do("join few q")
		do("batch war all 2 few 1")
		do("hook rewards.issued")
		do("wait 1s")
		do("close war")
		do("wait 1s")
		do(`received => {"board":"war","period":"1","winners":5201}`)
		do("rewards p999 => war 1 #1 1")
		do("rewards q => war 1 #2 1")
	})
}
