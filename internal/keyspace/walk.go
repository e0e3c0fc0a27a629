package keyspace

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/profile"
)

const walkStep = 1_000

// ScanKeys returns some keys, and the next cursor.
func (k *Keys) ScanKeys(scan *Scan) (keys []string, next uint64, err error) {
	w := walk{listing: scan.newListing(), kind: scan.Type, spend: k.spend}
	w.view = func(read func(*Keys) error) error { return read(k) }
	if err := w.run(k.Prefixes); err != nil {
		return nil, 0, err
	}
	items, next := scan.unkeptPage(w.listing)
	return distinct(items), next, nil
}

// ScanKeys is Keys.ScanKeys for any number of keys.
func (b *Bulk) ScanKeys(ctx context.Context, scan *Scan) (keys []string, next uint64, err error) {
	items, next, err := b.page(nil, scan, func(l *listing) error {
		w := walk{listing: l, kind: scan.Type, spend: func(int) error { return ctx.Err() }}
		w.view = func(read func(*Keys) error) error { return b.view(ctx, read) }
		return w.run(b.Prefixes)
	})
	if err != nil {
		return nil, 0, err
	}
	return distinct(items), next, nil
}

// distinct lists once a key that both a board and a profile have.
func distinct(items iter.Seq[[]byte]) (keys []string) {
	for key := range items {
		keys = append(keys, string(key))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// walk passes over the keys that a pattern could match, a step at a time and
// in stored order, so it meets every key that is there throughout.
type walk struct {
	*listing
	kind  Type
	view  func(func(*Keys) error) error
	spend func(keys int) error
}

// step reads up to walkStep records after an id, and returns the keys among them and the ids of all.
type step func(k *Keys, after string) (keys, ids []string, err error)

func (w *walk) run(prefixes []string) (err error) {
	start := literalPrefix(w.pattern)
	if len(start) > 2*limit.IDBytes {
		return nil
	}
	var steps []step
	if w.kind == "" || w.kind == SortedSet {
		steps = append(steps, boardsByID(start))
		err = w.view(func(k *Keys) error {
			steps = steps[:1]
			for _, id := range catalog.Mapped(k.r) {
				steps = append(steps, mappedTables(id))
			}
			return nil
		})
	}
	if w.kind == "" || w.kind == Hash {
		for _, prefix := range append([]string{""}, prefixes...) {
			if strings.HasPrefix(start, prefix) || strings.HasPrefix(prefix, start) {
				steps = append(steps, profilesUnder(prefix, start[min(len(prefix), len(start)):]))
			}
		}
	}
	for i := 0; err == nil && i < len(steps); i++ {
		err = w.exhaust(steps[i])
	}
	w.finish()
	return err
}

func (w *walk) exhaust(read step) error {
	for after := ""; ; {
		var keys, ids []string
		err := w.view(func(k *Keys) (err error) {
			keys, ids, err = read(k, after)
			return err
		})
		if err == nil {
			err = w.spend(len(ids))
		}
		for _, key := range keys {
			name := []byte(key)
			w.offer(name, name)
		}
		if err != nil || len(ids) < walkStep {
			return err
		}
		after = ids[len(ids)-1]
	}
}

func boardsByID(start string) step {
	return func(k *Keys, after string) (keys, ids []string, err error) {
		boards, err := catalog.ListPrefixed(k.r, start, after, walkStep)
		for _, b := range boards {
			e := entry{board: b}
			k.locate(&e)
			if ids = append(ids, b.ID); b.Exists(k.now) && k.Caller.MaySee(b.ID) && b.RedisKey == "" && k.typeOf(&e) != None {
				keys = append(keys, b.ID)
			}
		}
		return keys, ids, err
	}
}

func mappedTables(id string) step {
	return func(k *Keys, after string) (keys, ids []string, err error) {
		b, err := catalog.Lookup(k.r, id)
		if b.Rules == nil || !k.Caller.MaySee(id) {
			return nil, nil, err
		}
		b.Enter(k.r, k.now)
		e := entry{board: b}
		if k.locate(&e); b.Partitioned() {
			ids = b.ListPartitions(k.r, after, walkStep)
		} else if k.typeOf(&e) != None {
			ids = []string{""}
		}
		for _, partition := range ids {
			keys = append(keys, b.RedisName(partition))
		}
		return keys, ids, err
	}
}

func profilesUnder(prefix, start string) step {
	return func(k *Keys, after string) (keys, ids []string, err error) {
		for _, p := range profile.List(k.r, start, after, walkStep, k.now) {
			if ids = append(ids, p.Player); p.Object != nil && k.listedPrefix(&p) == prefix && k.Caller.MaySee(prefix+p.Player) {
				keys = append(keys, prefix+p.Player)
			}
		}
		return keys, ids, nil
	}
}
