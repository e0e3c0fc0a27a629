package catalog

import (
	"fmt"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// A derived board is listed wherever a change must find it: among the Followers of
// each source, and in resident indexes: of all, and of those that go by groups or by a segment.

func derivedKey() store.Key { return store.Settings.Key().Part([]byte("derived")) }

func byGroupsKey() store.Key { return store.Settings.Key().Part([]byte("follows groups")) }

func bySegmentKey(segment string) store.Key {
	return store.Settings.Key().Part([]byte("follows segment")).Part([]byte(segment))
}

// Derived returns the ids of all derived boards.
func Derived(r store.Reader) []string { return listed(r, derivedKey()) }

// FollowersOfGroups returns the ids of the boards that are derived by group.
func FollowersOfGroups(r store.Reader) []string { return listed(r, byGroupsKey()) }

// FollowersOfSegment returns the ids of the boards that are derived from a segment.
func FollowersOfSegment(r store.Reader, segment string) []string {
	return listed(r, bySegmentKey(segment))
}

func listed(r store.Reader, prefix store.Key) (ids []string) {
	for _, pair := range r.Scan(prefix, prefix.PrefixEnd(), store.MaxSpan) {
		ids = append(ids, string(pair.Key[len(prefix):]))
	}
	return ids
}

// Follow lists a derived board wherever its sources change, or with on false takes it off those lists.
func (b *Board) Follow(tx store.Tx, on bool) error {
	mark := func(key store.Key) {
		if on {
			tx.Put(key, store.Present)
		} else {
			tx.Delete(key)
		}
	}
	mark(derivedKey().Text(b.ID))
	if b.Source.By == board.Groups {
		mark(byGroupsKey().Text(b.ID))
	}
	if b.Source.Segment != "" {
		mark(bySegmentKey(b.Source.Segment).Text(b.ID))
	}
	for _, id := range b.Source.Boards {
		source := Linked(tx, id)
		followers := slices.DeleteFunc(slices.Clone(source.Followers), func(id string) bool { return id == b.ID })
		if on {
			followers = append(followers, b.ID)
		}
		source.Rules = source.WithFollowers(followers)
		if err := source.Save(tx); err != nil {
			return err
		}
	}
	return nil
}

// Linked returns a board that another names as its source or follower, and which therefore exists.
func Linked(r store.Reader, id string) Board {
	b, err := Lookup(r, id)
	if err != nil || b.Rules == nil {
		panic(fmt.Sprintf("catalog: linked board %q is missing or unusable: %v", id, err))
	}
	return b
}

// Beside returns b pointed at its period that is the same time as another board's, if it has one.
func (b *Board) Beside(r store.Reader, p schedule.Period) (Board, bool) {
	own, _ := b.PeriodAt(p.Start)
	beside := b.In(own)
	if b.Window != nil {
		beside.tables = b.State(r).Window.Shown.Name
	}
	return beside, b.Timeline == nil || own.Start == p.Start
}

// ShareSchedule gives b's periods, after one was ended by hand, to the boards that are derived from it.
func (b *Board) ShareSchedule(tx store.Tx) (err error) {
	for _, id := range b.Followers {
		follower := Linked(tx, id)
		if follower.Rules, err = follower.WithEras(b.Eras); err == nil {
			err = follower.Save(tx)
		}
		if err == nil {
			err = follower.ShareSchedule(tx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckFilled refuses to read a derived board that lacks some of its sources' entries.
func (b *Board) CheckFilled(r store.Reader) error {
	if b.Source == nil || !b.State(r).Filling {
		return nil
	}
	return problem.New(problem.Unavailable, "board %q is being filled from its sources: try again shortly", b.ID)
}

// GroupKey starts the keys of b's period in store.Contributions or store.GroupTotals.
func (b *Board) GroupKey(space store.Space) store.Key { return b.periodKey(space) }

// ForgetGroups gives up what b's period, which is archived, needed to keep its groups' rows current.
func (b *Board) ForgetGroups(tx store.Tx) {
	discard(tx, b.GroupKey(store.Contributions))
	discard(tx, b.GroupKey(store.GroupTotals))
}
