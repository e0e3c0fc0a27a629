package staging

import (
	"bytes"
	"slices"

	"github.com/tidwall/btree"

	"github.com/laurel/laurel/internal/store"
)

// Get implements store.Reader.
func (b *Batch) Get(key store.Key) []byte {
	if i, ok := b.byKey[string(key)]; ok {
		return b.pairs[i].Value
	}
	return b.base.Get(key)
}

// Scan implements store.Reader.
func (b *Batch) Scan(from, to store.Key, limit int) []store.Pair {
	if !b.written[from.Space()] {
		return b.base.Scan(from, to, min(limit, store.MaxSpan))
	}
	var found []store.Pair
	deleted := 0
	b.inOrder(from.Space()).Ascend(mapKey(from), func(key string, i int) bool {
		switch {
		case key >= mapKey(to) || len(found) >= limit:
			return false
		case b.pairs[i].Value == nil:
			deleted++
		default:
			found = append(found, b.pairs[i])
		}
		return true
	})
	for _, p := range b.base.Scan(from, to, min(limit, store.MaxSpan)+deleted) {
		if _, replaced := b.byKey[string(p.Key)]; !replaced {
			found = append(found, p)
		}
	}
	slices.SortFunc(found, func(a, b store.Pair) int { return bytes.Compare(a.Key, b.Key) })
	return found[:min(limit, len(found))]
}

// ordering holds the places in Batch.pairs of one space's keys, among the first so many pairs.
// Only scans bring it up to date, so a space that is never scanned costs nothing.
type ordering struct {
	places btree.Map[string, int]
	covers int
}

func (b *Batch) inOrder(space store.Space) *btree.Map[string, int] {
	o := b.orderings[space]
	if o == nil {
		o = new(ordering)
		b.orderings[space] = o
	}
	for ; o.covers < len(b.pairs); o.covers++ {
		if key := b.pairs[o.covers].Key; key.Space() == space {
			o.places.Set(mapKey(key), o.covers)
		}
	}
	return &o.places
}

// Put implements store.Tx.
func (b *Batch) Put(key store.Key, value []byte) {
	if len(value) == 0 || len(key) > store.MaxKeyLen {
		panic("staging: empty value or overlong key")
	}
	b.setPair(key, b.arena.copy(value))
}

// Delete implements store.Tx.
func (b *Batch) Delete(key store.Key) { b.setPair(key, nil) }

func (b *Batch) setPair(key store.Key, value []byte) {
	if i, ok := b.byKey[string(key)]; ok {
		before := b.pairs[i].Value
		b.pairs[i].Value = value
		b.onRollback(func() { b.pairs[i].Value = before })
		return
	}
	key, b.written[key.Space()] = b.arena.copy(key), true
	b.byKey[mapKey(key)] = len(b.pairs)
	b.pairs = append(b.pairs, store.Pair{Key: key, Value: value})
	b.onRollback(b.removeLastPair)
}

func (b *Batch) removeLastPair() {
	last := len(b.pairs) - 1
	delete(b.byKey, string(b.pairs[last].Key))
	for _, o := range b.orderings {
		if o.covers > last {
			o.places.Delete(mapKey(b.pairs[last].Key))
			o.covers = last
		}
	}
	b.pairs = b.pairs[:last]
}

// Discard implements store.Tx.
func (b *Batch) Discard(from, to store.Key) {
	before := b.commit.Discards
	b.commit.Discards = append(b.commit.Discards, Range{From: b.arena.copy(from), To: b.arena.copy(to)})
	b.onRollback(func() { b.commit.Discards = before })
}
