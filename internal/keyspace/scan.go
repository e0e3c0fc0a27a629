package keyspace

import (
	"context"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/sortedset"
	"github.com/laurel/laurel/internal/store"
)

// A cursor must be an integer, mean the same on every node and survive changes
// of score, so it cannot be a place in any order that the store keeps. Names
// are instead dealt into a few slices by their hash, and the cursor is the next
// slice. Each call passes over all names; a whole scan does so at most
// scanSlices times.
const (
	scanSlices = 16
	// leastScanPage keeps small collections to one call.
	leastScanPage = 1_000
)

// Scan is one call of SCAN or ZSCAN.
type Scan struct {
	Cursor  uint64
	Pattern []byte
	// Count is how many names are enough.
	Count int64
	// Type, if not empty, is the only kind of key that is wanted.
	Type Type
}

// page gathers as many slices from the cursor on as Count asks for, and at least one.
type page struct {
	*Scan
	slices [scanSlices][]byte
	counts [scanSlices]int
	end    uint64
	total  int
}

func newPage(scan *Scan) *page { return &page{Scan: scan, end: scanSlices} }

// offer keeps item, if its name belongs on the page.
func (p *page) offer(name, item []byte) {
	slice := xxh3.Hash(name) % scanSlices
	if slice < p.Cursor || slice >= p.end || !Match(p.Pattern, name) {
		return
	}
	p.slices[slice] = append(p.slices[slice], item...)
	p.counts[slice]++
	for p.total++; int64(p.total) > max(p.Count, leastScanPage) && p.end > p.Cursor+1; {
		p.end--
		p.total -= p.counts[p.end]
		p.slices[p.end] = nil
	}
}

func (p *page) offerRows(rows []byte) {
	var id []byte
	for r := range row.All(rows) {
		id = row.AppendID(id[:0], r.Member())
		p.offer(id, r)
	}
}

// finish returns the items end to end, and the next cursor.
func (p *page) finish() (items []byte, next uint64) {
	for _, slice := range p.slices {
		items = append(items, slice...)
	}
	return items, p.end % scanSlices
}

// ScanMembers returns some rows of a sorted set, and the next cursor.
func (k *Keys) ScanMembers(key []byte, scan *Scan) (rows sortedset.Rows, next uint64, err error) {
	set, err := k.Set(key)
	if err != nil {
		return rows, 0, err
	}
	// A read of one row too many shows that the budget does not reach.
	if rows, err = set.Range(&sortedset.Query{Stop: int64(k.budget)}); err != nil {
		return rows, 0, err
	}
	if err := k.spend(rows.Count); err != nil {
		return rows, 0, err
	}
	p := newPage(scan)
	p.offerRows(rows.Bytes)
	rows.Bytes, next = p.finish()
	rows.Count = p.total
	return rows, next, nil
}

// ScanMembers is Keys.ScanMembers for any size. It may return ErrBusy.
func (b *Bulk) ScanMembers(ctx context.Context, key []byte, scan *Scan) (rows sortedset.Rows, next uint64, err error) {
	var e entry
	var set sortedset.Set
	err = b.Store.View(ctx, func(r store.Reader) (err error) {
		e, err = b.keys(r, nil).open(key, &set)
		return err
	})
	if rows.Rules = set.Rules(); err != nil || !set.Exists() {
		return rows, 0, err
	}
	p := newPage(scan)
	check := func(r store.Reader) error { return b.keys(r, nil).checkUnmoved([][]byte{key}, []entry{e}, nil) }
	err = b.eachRun(ctx, []entry{e}, check, func(_ store.TableID, run []byte) { p.offerRows(run) })
	rows.Bytes, next = p.finish()
	rows.Count = p.total
	return rows, next, err
}
