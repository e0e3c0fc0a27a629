package keyspace

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/sortedset"
	"github.com/laurel/laurel/internal/store"
)

// A cursor must be an integer, mean the same on every node and survive changes
// of score, so it cannot be a place in any order that the store keeps. Its low
// bits are instead the next bucket of a listing, which any node can make with a
// pass over all names. Any pass made during the scan will do, and none from
// before it; so a listing is kept under a ticket, the cursor's high bits, that
// is drawn for each scan.
const (
	// tickets keeps a cursor exact in a double.
	tickets = 1 << (53 - bucketBits)
	// leastPage keeps small collections to one call, as in Redis.
	leastPage = 128
	// unkeptPages is about how many calls a scan takes if each must make a pass.
	unkeptPages = 16
)

// Scan is one call of SCAN or ZSCAN.
type Scan struct {
	Cursor  uint64
	Pattern []byte
	// Count is how many names are enough. With Everything, it is KEYS.
	Count int64
	// Type, if not empty, is the only kind of key that is wanted.
	Type Type
}

// Everything is the Count of a scan that takes one call.
const Everything = math.MaxInt64

// Large reports whether Bulk answered the last call, and so is quicker for this one.
func (s *Scan) Large() bool { return s.Cursor >= buckets }

func (s *Scan) bucket() uint64 { return s.Cursor % buckets }

func (s *Scan) newListing() *listing {
	l := &listing{pattern: s.Pattern, from: s.bucket(), to: buckets, maxBytes: listingBytes}
	if s.Count == Everything {
		l.maxBytes = math.MaxInt
	}
	return l
}

// unkeptPage answers from a listing that the next call will not have.
func (s *Scan) unkeptPage(l *listing) (items iter.Seq[[]byte], next uint64) {
	items, next = l.page(s.bucket(), max(s.Count, leastPage, int64(l.matches/unkeptPages)))
	return items, next % buckets
}

// page answers from the scan's kept listing, or else from one that pass fills.
func (b *Bulk) page(key []byte, s *Scan, pass func(*listing) error) (items iter.Seq[[]byte], next uint64, err error) {
	name := listingName{caller: b.Caller, ticket: s.Cursor / buckets, key: string(key), pattern: string(s.Pattern), kind: s.Type}
	l := b.Listings.find(name, s.bucket())
	if l == nil {
		l = s.newListing()
		if err := pass(l); err != nil {
			return nil, 0, err
		}
		if name.ticket == 0 {
			name.ticket = 1 + rand.Uint64N(tickets-1)
		}
		if l.pattern = nil; int64(len(l.places)) <= max(s.Count, leastPage) || !b.Listings.keep(name, l) {
			items, next = s.unkeptPage(l)
			return items, next, nil
		}
	}
	if items, next = l.page(s.bucket(), max(s.Count, leastPage)); next == l.to {
		b.Listings.forget(name)
	}
	if next == buckets {
		return items, 0, nil
	}
	return items, name.ticket*buckets + next, nil
}

// ScanMembers returns some rows of a sorted set, and the next cursor.
func (k *Keys) ScanMembers(key []byte, scan *Scan) (rows sortedset.Rows, next uint64, err error) {
	set, err := k.Set(key)
	if err != nil {
		return rows, 0, err
	}
	// A read of one row too many shows that the budget does not reach.
	all, err := set.Range(&sortedset.Query{Stop: int64(k.budget)})
	if err != nil {
		return rows, 0, err
	}
	if err := k.spend(all.Count); err != nil {
		return rows, 0, err
	}
	l := scan.newListing()
	var id []byte
	for r := range row.All(all.Bytes) {
		id = row.AppendID(id[:0], r.Member())
		l.offer(id, r)
	}
	l.finish()
	items, next := scan.unkeptPage(l)
	rows.Rules = all.Rules
	for r := range items {
		rows.Bytes, rows.Count = append(rows.Bytes, r...), rows.Count+1
	}
	return rows, next, nil
}

// ScanMembers is Keys.ScanMembers for any size. It lists only ids, and reads
// their rows at each call, so no score is stale. It may return ErrBusy.
func (b *Bulk) ScanMembers(ctx context.Context, key []byte, scan *Scan) (rows sortedset.Rows, next uint64, err error) {
	ids, next, err := b.page(key, scan, func(l *listing) error { return b.listMembers(ctx, key, l) })
	if err != nil {
		return rows, 0, err
	}
	rows.Rules = sortedset.Rules
	for chunk := range slices.Chunk(slices.Collect(ids), stepRows) {
		var found sortedset.Rows
		err := b.view(ctx, func(k *Keys) error {
			set, err := k.Set(key)
			if err == nil {
				found = set.Lookup(chunk)
			}
			return err
		})
		if err == nil && rows.Count > 0 && found.Rules != rows.Rules {
			err = ErrBusy // the key changed hands between two chunks
		}
		if err != nil {
			return rows, 0, err
		}
		rows = sortedset.Rows{Rules: found.Rules, Bytes: append(rows.Bytes, found.Bytes...), Count: rows.Count + found.Count}
	}
	return rows, next, nil
}

func (b *Bulk) listMembers(ctx context.Context, key []byte, l *listing) error {
	var e entry
	err := b.view(ctx, func(k *Keys) (err error) {
		e, err = k.open(key, &k.set)
		return err
	})
	if err != nil || e.board.Rules == nil {
		return err
	}
	var id []byte
	check := func(k *Keys) error { return k.checkUnmoved([][]byte{key}, []entry{e}, nil) }
	err = b.eachRun(ctx, []entry{e}, check, func(_ store.TableID, run []byte) {
		for r := range row.All(run) {
			id = row.AppendID(id[:0], r.Member())
			l.offer(id, id)
		}
	})
	l.finish()
	return err
}
