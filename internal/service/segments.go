package service

import (
	"cmp"
	"context"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/segment"
	"github.com/laurel/laurel/internal/store"
)

const (
	// expiryStep is how many members one transaction expires, and walkStride how many of a segment one view reads.
	expiryStep = 500
	walkStride = 2_000
)

func (s *Service) segmentEditor(tx store.Tx) segment.Editor {
	w := s.writer(tx)
	return segment.Editor{Tx: tx, Now: w.Now, Changed: w.SegmentChanged}
}

// expiryAfter returns the time at which a ttl ends, or 0 for a ttl of 0.
func (s *Service) expiryAfter(ttl time.Duration) int64 {
	if ttl == 0 {
		return 0
	}
	return s.now() + int64(ttl)
}

// AddToSegment puts players in a segment for a time, or with a ttl of 0 for good, and counts those
// who are new to it. Those who are not take the new expiry.
func (s *Service) AddToSegment(ctx context.Context, c Caller, name string, players [][]byte, ttl time.Duration) (added int, err error) {
	players, err = idSet("members", players)
	expiresAt := s.expiryAfter(ttl)
	if err := cmp.Or(board.CheckID("segment", name), err); err != nil {
		return 0, err
	}
	err = s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		added = s.segmentEditor(tx).Add(name, players, expiresAt)
		return nil
	})
	return added, err
}

// RemoveFromSegment takes a player out of a segment, if they are in it.
func (s *Service) RemoveFromSegment(ctx context.Context, c Caller, name string, player []byte) error {
	if err := cmp.Or(board.CheckID("segment", name), board.CheckID("member", player)); err != nil {
		return err
	}
	return s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		s.segmentEditor(tx).Remove(name, player)
		return nil
	})
}

// ReplaceSegment makes players the members of a segment, and returns how many they are. That is one
// commit if the segment had at most limit.BatchRows members. A larger one loses the others in steps.
func (s *Service) ReplaceSegment(ctx context.Context, c Caller, name string, players [][]byte, ttl time.Duration) (total int, err error) {
	players, err = idSet("members", players)
	expiresAt := s.expiryAfter(ttl)
	if err := cmp.Or(board.CheckID("segment", name), err); err != nil {
		return 0, err
	}
	const laterStep = 1000 // keeps other writes waiting less, once one commit has proved too few
	for after, step := []byte(nil), limit.BatchRows; ; step = laterStep {
		var next []byte
		err := s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
			e := s.segmentEditor(tx)
			if next = e.Retain(name, players, after, step); after == nil {
				e.Add(name, players, expiresAt)
			}
			return nil
		})
		if after = next; err != nil || next == nil {
			return len(players), err
		}
	}
}

// SegmentMember refuses a player who is not in a segment, and returns when they expire, or 0.
func (s *Service) SegmentMember(ctx context.Context, c Caller, name string, player []byte) (expiresAt int64, err error) {
	if err := cmp.Or(board.CheckID("segment", name), board.CheckID("member", player)); err != nil {
		return 0, err
	}
	err = s.oversee(ctx, c, access.Reader, func(r store.Reader) error {
		m, found := segment.Lookup(r, name, player, s.now())
		if expiresAt = m.ExpiresAt; !found {
			return problem.New(problem.NotFound, "player %q is not in segment %q", player, name)
		}
		return nil
	})
	return expiresAt, err
}

// walkSegment passes the members of a set in runs, in order of id, until visit wants no more. Each
// run is of its own moment, and a member who is there throughout is passed exactly once.
func (s *Service) walkSegment(ctx context.Context, set segment.Set, after []byte, stride int, visit func([][]byte) (more bool, err error)) error {
	for {
		var players [][]byte
		var next []byte
		err := s.store.View(ctx, func(r store.Reader) error {
			players, next = set.Step(r, after, stride, s.now())
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		if more, err := visit(players); err != nil || !more || next == nil {
			return err
		}
		after, stride = next, walkStride
	}
}

// SegmentMembers returns up to pageSize members of a set in order of id, starting after the
// given one. If there are more, next is the id to continue after.
func (s *Service) SegmentMembers(ctx context.Context, c Caller, set segment.Set, after string, pageSize int) (members []string, next string, err error) {
	if err := cmp.Or(c.Require(access.Reader), set.Check(), checkListing(after, pageSize)); err != nil {
		return nil, "", err
	}
	var found [][]byte
	err = s.walkSegment(ctx, set, []byte(after), pageSize+1, func(players [][]byte) (bool, error) {
		found = append(found, players...)
		return len(found) <= pageSize, nil
	})
	members, next = pageOfIDs(found, pageSize)
	return members, next, err
}

// CountSegment returns the number of members of a set.
func (s *Service) CountSegment(ctx context.Context, c Caller, set segment.Set) (total int, err error) {
	if err := cmp.Or(c.Require(access.Reader), set.Check()); err != nil {
		return 0, err
	}
	if set.Combined() {
		err = s.walkSegment(ctx, set, nil, walkStride, func(players [][]byte) (bool, error) {
			total += len(players)
			return true, nil
		})
		return total, err
	}
	err = s.viewExpired(ctx, func(r store.Reader) { total = segment.Size(r, set.Name) })
	return total, err
}

// Segments returns up to pageSize segments in order of name, starting after
// the given one. If there are more, next is the name to continue after.
func (s *Service) Segments(ctx context.Context, c Caller, after string, pageSize int) (all []segment.Summary, next string, err error) {
	if err := cmp.Or(c.Require(access.Reader), checkListing(after, pageSize)); err != nil {
		return nil, "", err
	}
	err = s.viewExpired(ctx, func(r store.Reader) { all = segment.List(r, after, pageSize+1) })
	all, next = cutPage(all, pageSize, func(s segment.Summary) string { return s.Name })
	return all, next, err
}

// viewExpired runs read in a view from which all who had expired at the call have been removed.
func (s *Service) viewExpired(ctx context.Context, read func(store.Reader)) error {
	for start := s.now(); ; {
		var due bool
		err := s.store.View(ctx, func(r store.Reader) error {
			due = segment.MayBeDue(r, start)
			read(r)
			return ctx.Err()
		})
		if err != nil || !due {
			return err
		}
		err = s.store.Update(ctx, func(tx store.Tx) error {
			s.segmentEditor(tx).Expire(expiryStep)
			return nil
		})
		if err != nil {
			return err
		}
	}
}

// ExpireSegments removes the members of segments who have expired. It writes nothing if there are none.
func (s *Service) ExpireSegments(ctx context.Context) error {
	return s.viewExpired(ctx, func(store.Reader) {})
}
