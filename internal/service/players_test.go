package service_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/checkin"
	"github.com/laurel/laurel/internal/draw"
	"github.com/laurel/laurel/internal/friends"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/recent"
	"github.com/laurel/laurel/internal/segment"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
)

// TestPlayers covers what is too large or too concurrent for a script.
func TestPlayers(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)
		w.erasureLeavesOnlyCounts()
		w.claimIsToldOnce()
		w.drawFollowsItsSeed()
		w.activityMatchesSets(kind.Name == teststore.Embedded.Name)
	})
}

func (w *world) script(lines ...string) {
	w.t.Helper()
	for _, line := range lines {
		w.expect("script", line)
	}
}

func (w *world) succeeds(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) transact(write func(store.Tx)) {
	w.t.Helper()
	w.succeeds(w.store.Update(w.t.Context(), func(tx store.Tx) error {
		write(tx)
		return nil
	}))
}

func playerIDs(n int) [][]byte {
	ids := make([][]byte, n)
	for i := range ids {
		ids[i] = strconv.AppendInt([]byte("p"), int64(i), 10)
	}
	return ids
}

func (w *world) erasureLeavesOnlyCounts() {
	w.script("friend-set leaver ann", "friend-set ann leaver bob", "seg-add vip leaver ann ttl=1h", "draw d segment=vip count=2",
		"viewed leaver maps dust", "checkin leaver", "actives => 1 []")
	player := []byte("leaver")
	w.transact(func(tx store.Tx) {
		activity.Note(tx, player, w.clock.Load()-int64(24*time.Hour)) // still waiting at the erasure
		for _, erase := range []func(store.Tx, []byte){segment.Erase, draw.Erase, recent.Erase, checkin.Erase, activity.Erase} {
			erase(tx, player)
		}
		friends.Erase(tx, player)
	})
	w.script("friend-list ann => bob", "seg-count vip => 1", "draw d segment=vip count=2 => false: [ann erased] of 2",
		"active leaver => none", "actives to=2027-01-01 => 1 []", "actives => 1 []")

	all, err := w.store.Snapshot(w.t.Context())
	w.succeeds(err)
	defer all.Close()
	w.succeeds(all.Pairs(w.t.Context(), func(p store.Pair) error {
		if bytes.Contains(p.Key, player) || bytes.Contains(p.Value, player) {
			return fmt.Errorf("the id is still in %q", p.Key)
		}
		return nil
	}))
	w.script("checkin leaver => true...", "active leaver => 2027-01-02", "actives => 2 []")
}

func (w *world) claimIsToldOnce() {
	var claims sync.WaitGroup
	var told atomic.Int64
	for range 16 {
		claims.Go(func() {
			added, err := w.AddToSegment(w.t.Context(), w.admin, "coupon", playerIDs(1), 0)
			if told.Add(int64(added)); err != nil {
				w.t.Error(err)
			}
		})
	}
	if claims.Wait(); told.Load() != 1 {
		w.t.Errorf("%d callers were told that they were first", told.Load())
	}
}

// drawFollowsItsSeed checks a draw as the manual tells users to, on a segment that takes several views.
func (w *world) drawFollowsItsSeed() {
	ids := playerIDs(2_500)
	_, err := w.AddToSegment(w.t.Context(), w.admin, "crowd", ids, 0)
	w.succeeds(err)
	w.script("seg-count crowd or=vip => 2501")
	seeds := map[string]bool{}
	for _, id := range []string{"first", "second"} {
		d, _, err := w.MakeDraw(w.t.Context(), w.admin, id, draw.Terms{Segment: "crowd", Count: 20})
		w.succeeds(err)
		tickets := make([]string, len(ids))
		for i, id := range ids {
			tickets[i] = fmt.Sprintf("%x%s", sha256.Sum256(append([]byte(d.Seed), id...)), id)
		}
		slices.Sort(tickets)
		if !slices.EqualFunc(winnersOf(d), tickets[:20], func(winner, ticket string) bool { return winner == ticket[64:] }) || seeds[d.Seed] {
			w.t.Errorf("the seed %s gave %v", d.Seed, winnersOf(d))
		}
		seeds[d.Seed] = true
	}
}

// activityMatchesSets has quiet days, and busy ones that spill their tails. A large run has more than one block of numbers.
func (w *world) activityMatchesSets(large bool) {
	const days = 40
	random, start := rand.New(rand.NewPCG(1, 2)), time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC)
	ids, shares := playerIDs(17_000), map[int]float64{20: 1}
	if large {
		ids, shares = playerIDs(70_000), map[int]float64{3: 0.3, 20: 0.95, 21: 0.3}
	}
	played := make([]uint64, len(ids)) // a bit for each day
	for _, day := range random.Perm(days) {
		var active [][]byte
		for i, id := range ids {
			if random.Float64() < max(shares[day], 0.002) {
				active, played[i] = append(active, id), played[i]|1<<day
			}
		}
		at := start.AddDate(0, 0, day).UnixNano()
		w.transact(func(tx store.Tx) {
			for _, id := range active {
				activity.Note(tx, id, at)
			}
		})
	}
	var folders sync.WaitGroup
	folders.Go(func() { _ = w.FoldActivity(w.t.Context()) }) // races with the first question
	defer folders.Wait()

	date := func(day int) string { return start.AddDate(0, 0, day).Format(time.DateOnly) }
	count := func(matches func(days uint64) bool) int {
		return len(played) - len(slices.DeleteFunc(slices.Clone(played), matches))
	}
	for range 40 {
		from := random.IntN(days)
		to := from + random.IntN(days-from)
		want := count(func(days uint64) bool { return days>>from<<(63-to+from) != 0 })
		w.script(fmt.Sprintf("actives from=%s to=%s => %d []", date(from), date(to), want))
	}
	isNew := func(days uint64) bool { return days&(1<<21-1) == 1<<20 }
	returned := func(after int) int {
		return count(func(days uint64) bool { return isNew(days) && days>>(20+after)&1 != 0 })
	}
	w.script(fmt.Sprintf("retention to=%s => %[1]s %d [{1 %d} {7 %d} {30 0}]", date(20), count(isNew), returned(1), returned(7)))
	for range 20 {
		i, want := random.IntN(len(ids)), []string(nil)
		for day := range days {
			if played[i]>>day&1 != 0 {
				want = append(want, date(day))
			}
		}
		w.script(fmt.Sprintf("active %s from=%s to=%s => %s", ids[i], date(0), date(days), joined(want, asText)))
	}
	if large {
		// The day's blocks are in the cache by now, and this spill must not leave them stale.
		w.transact(func(tx store.Tx) {
			for _, id := range ids[:30_000] {
				activity.Note(tx, id, start.AddDate(0, 0, 21).UnixNano())
			}
		})
		played = played[30_000:]
		w.script(fmt.Sprintf("actives to=%s => %d []", date(21), 30_000+count(func(days uint64) bool { return days>>21&1 != 0 })))
	}
}

func TestLimitsOfPlayersLists(t *testing.T) {
	w := newWorld(t, teststore.Embedded)
	ctx, ids := t.Context(), playerIDs(limit.BatchRows+2)
	if _, err := w.ReplaceFriends(ctx, w.admin, []byte("ann"), ids[:limit.Friends+1]); err == nil {
		t.Error("a list over the limit was taken")
	}
	_, err := w.ReplaceFriends(ctx, w.admin, []byte("ann"), ids[:limit.Friends])
	w.succeeds(err)
	w.script(`friend-add ann bob => conflict: player "ann" has 1000 friends...`, "friend-add ann p1 => false")

	w.transact(func(tx store.Tx) {
		for _, id := range ids[:limit.RecentItems+1] {
			if items := recent.Push(tx, []byte("ann"), "maps", recent.Item{ID: string(id)}); len(items) > limit.RecentItems {
				t.Errorf("the list has %d items", len(items))
			}
		}
	})

	// A segment too large for one commit is still replaced whole.
	for chunk := range slices.Chunk(ids, limit.BatchRows) {
		_, err := w.AddToSegment(ctx, w.admin, "crowd", chunk, time.Minute)
		w.succeeds(err)
	}
	w.script("seg-set crowd p9999 new => 2", "seg-list crowd => new, p9999", "skip 1m", "seg-count crowd => 2")
	_, err = w.AddToSegment(ctx, w.admin, "crowd", ids[:1_200], time.Minute)
	w.succeeds(err)
	w.script("skip 1m", "seg-list crowd => new, p9999", "seg-count crowd => 2")
}
