package service_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store/teststore"
)

// model is a two-field board (points descending, seconds ascending) kept by sorting a slice.
type model struct {
	operator, ties, ranking string
	keep                    int
	entries                 map[string]modelEntry
	arrivals                int
}

type modelEntry struct {
	member               string
	points, seconds, nth int
}

func byScore(a, b modelEntry) int { return cmp.Or(b.points-a.points, a.seconds-b.seconds) }

func (m *model) sorted() []modelEntry {
	return slices.SortedFunc(maps.Values(m.entries), func(a, b modelEntry) int {
		byID := strings.Compare(a.member, b.member)
		return cmp.Or(byScore(a, b), map[string]int{"first": a.nth - b.nth, "last": b.nth - a.nth, "id_asc": byID, "id_desc": -byID}[m.ties])
	})
}

func (m *model) submit(member string, points, seconds int) (outcome string) {
	m.arrivals++
	next := modelEntry{member, points, seconds, m.arrivals}
	old, exists := m.entries[member]
	if m.operator == "add" {
		next.points, next.seconds = old.points+points, old.seconds+seconds
	}
	if exists && (byScore(next, old) == 0 || m.operator == "best" && byScore(next, old) > 0) {
		return "unchanged"
	}
	m.entries[member] = next
	if m.keep > 0 && len(m.entries) > m.keep {
		last := m.sorted()[m.keep].member
		if delete(m.entries, last); last == member {
			return "dropped"
		}
	}
	return "applied"
}

// lines returns the table as a script shows it, with each member's position and rank.
func (m *model) lines() (lines []string, position, rank map[string]int) {
	position, rank = map[string]int{}, map[string]int{}
	all, current := m.sorted(), 0
	for i, e := range all {
		switch {
		case m.ranking != "ordinal" && i > 0 && byScore(e, all[i-1]) == 0:
		case m.ranking == "dense":
			current++
		default:
			current = i + 1
		}
		position[e.member], rank[e.member] = i, current
		lines = append(lines, fmt.Sprintf("%d %s %d/%d", current, e.member, e.points, e.seconds))
	}
	return lines, position, rank
}

func TestRandomPlayMatchesASortedSlice(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w, random := newWorld(t, kind), rand.New(rand.NewPCG(5, 6))
		for i := range 12 {
			m := &model{
				operator: []string{"set", "best", "add"}[i/4], ties: []string{"first", "last", "id_asc", "id_desc"}[i%4],
				ranking: []string{"ordinal", "competition", "dense"}[i%3], entries: map[string]modelEntry{},
			}
			if m.operator == "best" && i%2 == 0 {
				m.keep = 25
			}
			play(w, m, fmt.Sprint("board", i), i%2*8, random)
		}
	})
}

func play(w *world, m *model, id string, hot int, random *rand.Rand) {
	expect := func(want, command string, args ...any) {
		w.expect(fmt.Sprintf("%s/%s/%s", m.operator, m.ties, m.ranking), fmt.Sprintf(command, args...)+" => "+cmp.Or(want, "none"))
	}
	draw := func() (member, words string, points, seconds int) {
		member, points, seconds = fmt.Sprint("m", random.IntN(60)), random.IntN(7)-2, random.IntN(3)-1
		return member, fmt.Sprintf("%s p:%d,s:%d", member, points, seconds), points, seconds
	}
	expect("created", `define %s {"fields":[{"name":"p"},{"name":"s","order":"asc"}],"operator":%q,"ties":%q,"ranking":%q,"keep":%d,"hot":%d}`,
		id, m.operator, m.ties, m.ranking, m.keep, hot)

	for step := 0; step < 60 && !w.t.Failed(); step++ {
		member, words, points, seconds := draw()
		_, _, before := m.lines()
		switch {
		case step%10 == 0:
			var rows, outcomes []string
			for range 30 {
				member, words, points, seconds := draw()
				rows, outcomes = append(rows, words), append(outcomes, m.submit(member, points, seconds))
			}
			expect(strings.Join(outcomes, ", "), "batch %s %s", id, strings.Join(rows, " "))
		case step%4 == 0 && before[member] > 0:
			delete(m.entries, member)
			w.expect(id, fmt.Sprint("remove ", id, " ", member))
		default:
			outcome := m.submit(member, points, seconds)
			lines, position, _ := m.lines()
			want := fmt.Sprintf("dropped none of %d", len(lines))
			if outcome != "dropped" {
				want = fmt.Sprintf("%s %s of %d", outcome, lines[position[member]], len(lines))
			}
			if before[member] > 0 {
				want += fmt.Sprint(", was ", before[member])
			}
			expect(want, "submit %s %s", id, words)
		}

		lines, position, _ := m.lines()
		offset := random.IntN(len(lines))
		expect(strings.Join(lines[offset:min(offset+7, len(lines))], ", "), "top %s offset=%d limit=7", id, offset)
		if at, ranked := position[member]; ranked {
			from := max(0, min(at-2, len(lines)-5))
			expect(lines[at], "member %s %s", id, member)
			expect(strings.Join(lines[from:min(from+5, len(lines))], ", "), "around %s %s radius=2", id, member)
		}
		within := slices.DeleteFunc(m.sorted(), func(e modelEntry) bool { return e.points < points || e.points > points+2 })
		expect(fmt.Sprint(len(within)), "count %s min=%d max=%d", id, points, points+2)
	}
	lines, _, _ := m.lines()
	expect(strings.Join(lines, ", "), "export %s", id)
}

func TestConcurrentIncrementsEachSeeTheirOwnTotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)
		w.expect("", `define hot {"operator":"add","ranking":"dense"}`)
		answers := make([]string, 64)
		var writers sync.WaitGroup
		for i := range answers {
			writers.Go(func() { answers[i], _ = w.run("submit hot m 1") })
		}
		writers.Wait()
		for total := 1; total <= len(answers); total++ {
			want := fmt.Sprintf("applied 1 m %d of 1", total)
			if !slices.Contains(answers, want) && !slices.Contains(answers, want+", was 1") {
				t.Errorf("no writer was told %q", want)
			}
		}
		w.expect("", "top hot => 1 m 64")
	})
}

func TestAMemberOnTheMoveIsAlwaysInOnePlace(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)
		w.expect("", `define league {"partitions":"exclusive"}`)
		w.expect("", "submit league m 7 partition=0")
		var done atomic.Bool
		var mover sync.WaitGroup
		mover.Go(func() {
			for i := 0; !done.Load(); i++ {
				w.expect("", fmt.Sprint("batch league m 7 partition=", i%3))
			}
		})
		for found := 0; found < 60 && !t.Failed(); {
			if got, err := w.run("member league m"); got == "1 m 7" {
				found++
			} else if problem.CodeOf(err) != problem.Unavailable {
				t.Errorf("the member's entry is %s", got)
			}
			w.expect("", "export league => 1 m 7")
		}
		done.Store(true)
		mover.Wait()
	})
}

func TestBestHoldsAtEverySize(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)
		w.expect("", `define b {"operator":"best"}`)
		members := 0
		for _, size := range []int{1, 200, 100_000} {
			for members < size {
				c := call{words: []string{"b"}, caller: w.admin}
				for end := min(size, members+10_000); members < end; members++ {
					c.words = append(c.words, fmt.Sprintf("%036d", members), "10")
				}
				if _, err := commands["batch"](w, c); err != nil {
					t.Fatal(err)
				}
			}
			w.expect("", fmt.Sprintf("submit b %036d 3 => unchanged %d %036[1]d 10 of %[2]d, was %[2]d", size-1, size))
		}
	})
}
