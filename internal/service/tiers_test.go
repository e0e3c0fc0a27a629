package service_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store/teststore"
)

// tierCase is a way to tier a board: the froms of levels A, B and C, and whether D takes the rest.
type tierCase struct {
	by    string
	froms [3]int
	open  bool
}

func (c tierCase) definition(ranking string, hot int) string {
	levels := fmt.Sprintf(`{"name":"C","from":%d},{"name":"A","from":%d},{"name":"B","from":%d}`, c.froms[2], c.froms[0], c.froms[1])
	if c.open {
		levels += `,{"name":"D"}`
	}
	return fmt.Sprintf(`{"ranking":%q,"hot":%d,"tiers":{"by":%q,"levels":[%s]}}`, ranking, hot, c.by, levels)
}

// expected returns "tier tier_rank" for each of some scores in falling order, by the rules as users read them.
func (c tierCase) expected(ranking string, scores []int) (want []string) {
	rankAmong := func(among []int, i int) int {
		better := among[:slices.Index(among, among[i])]
		return 1 + map[string]int{"ordinal": i, "competition": len(better), "dense": len(slices.Compact(slices.Clone(better)))}[ranking]
	}
	last, start := "", 0
	for i, score := range scores {
		place := 1 + slices.Index(scores, score)
		if ranking == "ordinal" {
			place = i + 1
		}
		level := slices.IndexFunc(c.froms[:], func(from int) bool {
			return map[string]bool{"score": score >= from, "rank": rankAmong(scores, i) <= from, "percent": (place-1)*100 < from*len(scores)}[c.by]
		})
		if level < 0 && !c.open {
			want = append(want, " 0")
			continue
		}
		if name := string("DABC"[level+1]); name != last {
			last, start = name, i
		}
		want = append(want, fmt.Sprint(last, " ", rankAmong(scores[start:], i-start)))
	}
	return want
}

func tiersOf(l *standings.Listing) (got []string) {
	for _, e := range l.Entries {
		got = append(got, fmt.Sprint(l.TierName(e), " ", e.TierRank))
	}
	return got
}

func TestTiersMatchTheirDefinition(t *testing.T) {
	// Short runs of equal scores, and two that are longer than a read at an edge takes in.
	random := rand.New(rand.NewPCG(1, 2))
	scores := slices.Concat(slices.Repeat([]int{70}, 45), slices.Repeat([]int{0}, 40))
	for range 100 {
		scores = append(scores, random.IntN(90))
	}
	slices.SortFunc(scores, func(a, b int) int { return cmp.Compare(b, a) })
	subs := make([]board.Submission, len(scores))
	for i, score := range scores {
		subs[i] = board.Submission{Member: fmt.Append(nil, i), Score: fmt.Append(nil, score)}
	}
	cases := []tierCase{
		{"score", [3]int{200, 70, 31}, true}, {"rank", [3]int{1, 30, 31}, false}, {"rank", [3]int{7, 50, 1000}, true},
		{"percent", [3]int{5, 20, 60}, true}, {"percent", [3]int{1, 50, 90}, false},
	}

	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)
		w.expect("", "define b")
		if _, err := w.SubmitBatch(t.Context(), w.admin, "b", subs); err != nil {
			t.Fatal(err)
		}
		for _, ranking := range []string{"ordinal", "competition", "dense"} {
			for _, c := range cases {
				definition := c.definition(ranking, 0)
				w.expect("", "define b "+definition)
				w.checkTiers(definition, service.Address{Board: "b"}, subs, c.expected(ranking, scores))
			}
		}
		for i, c := range []tierCase{cases[0], cases[3]} {
			definition := c.definition("dense", 20)
			w.expect("", "define b "+definition)
			w.checkTiers(definition, service.Address{Board: "b"}, subs, c.expected("dense", scores))
			w.expect("", "snapshot b")
			w.expect("", "define b")
			w.checkTiers("a snapshot of "+definition, service.Address{Board: "b", Snapshot: strconv.Itoa(i + 1)}, subs, c.expected("dense", scores))
		}

		var l standings.Listing
		buckets, err := w.Histogram(t.Context(), w.admin, service.Address{Board: "b"}, standings.Bounds{}, 20, &l)
		counts := make([]int, 18)
		for _, score := range scores {
			counts[score/5]++
		}
		if !slices.EqualFunc(buckets, counts, func(b standings.Bucket, n int) bool { return b.Count == n }) {
			t.Errorf("histogram: %v, %v; want the counts %v", buckets, err, counts)
		}
	})
}

// checkTiers holds every kind of read against the tiers that the submissions, in rank order, should have.
func (w *world) checkTiers(what string, at service.Address, subs []board.Submission, want []string) {
	ctx, receipt := w.t.Context(), new(service.Receipt)
	l := &receipt.Listing
	same := func(read string, err error, got, want []string) {
		if err != nil || !slices.Equal(got, want) {
			w.t.Errorf("%s: %s: %v\n got %q\nwant %q", what, read, err, got, want)
		}
	}
	listed := func(read string, err error, want ...string) { same(read, err, tiersOf(l), want) }

	listed("page", w.Entries(ctx, w.admin, at, &standings.PageQuery{Limit: 1000}, l), want...)
	listed("own rank", w.Member(ctx, w.admin, at, subs[60].Member, l), want[60])
	listed("around", w.Around(ctx, w.admin, at, subs[90].Member, 2, l), want[88:93]...)
	listed("lookup", w.Lookup(ctx, w.admin, at, [][]byte{subs[170].Member, subs[3].Member}, l), want[3], want[170])
	if at.Snapshot == "" {
		listed("submit", w.Submit(ctx, w.admin, at.Board, &subs[100], receipt), want[100])
	}

	export, err := w.Export(ctx, w.admin, at)
	if err != nil {
		w.t.Fatal(err)
	}
	defer export.Close()
	var got []string
	err = export.Each(ctx, func(l *standings.Listing) error {
		got = append(got, tiersOf(l)...)
		return nil
	})
	same("export", err, got, want)

	totals, err := w.Tiers(ctx, w.admin, at, l)
	if err != nil || len(totals) < 3 {
		w.t.Fatal(totals, err)
	}
	for _, tier := range totals {
		within := slices.DeleteFunc(slices.Clone(want), func(s string) bool { return !strings.HasPrefix(s, tier.Name) })
		if tier.Total != len(within) {
			w.t.Errorf("%s: tier %s counts %d, want %d", what, tier.Name, tier.Total, len(within))
		}
		const size = 50
		q := standings.PageQuery{Tier: []byte(tier.Name), Limit: size}
		for from := 0; from == 0 || len(q.Cursor) > 0; from += size {
			listed("tier "+tier.Name, w.Entries(ctx, w.admin, at, &q, l), within[from:min(from+size, len(within))]...)
			if q.Cursor = slices.Clone(l.Next); (len(q.Cursor) > 0) != (from+size < len(within)) {
				w.t.Fatalf("%s: tier %s has the cursor %q after %d of %d", what, tier.Name, q.Cursor, from+size, len(within))
			}
		}
		if len(within) > size {
			q.Cursor = slices.Clone(l.Prev)
			end := (len(within) - 1) / size * size
			listed("back in tier "+tier.Name, w.Entries(ctx, w.admin, at, &q, l), within[end-size:end]...)
		}
	}
}
