package keyspace

import (
	"context"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/profile"
	"github.com/laurel/laurel/internal/store"
)

const walkStep = 1_000

// ScanKeys returns some keys, and the next cursor.
func (k *Keys) ScanKeys(scan *Scan) (keys []string, next uint64, err error) {
	w := walk{page: newPage(scan), spend: k.spend}
	w.view = func(read func(*Keys) error) error { return read(k) }
	return w.run(k.Prefixes)
}

// ScanKeys is Keys.ScanKeys for any number of keys.
func (b *Bulk) ScanKeys(ctx context.Context, scan *Scan) (keys []string, next uint64, err error) {
	w := walk{page: newPage(scan), spend: func(int) error { return ctx.Err() }}
	w.view = func(read func(*Keys) error) error {
		return b.Store.View(ctx, func(r store.Reader) error { return read(b.keys(r, nil)) })
	}
	return w.run(b.Prefixes)
}

// walk passes over the keys that a pattern could match, a step at a time and
// in stored order, so it meets every key that is there throughout.
type walk struct {
	*page
	view  func(func(*Keys) error) error
	spend func(keys int) error
}

// step reads up to walkStep records after an id, and returns the keys among them and the ids of all.
type step func(k *Keys, after string) (keys, ids []string, err error)

func (w *walk) run(prefixes []string) (keys []string, next uint64, err error) {
	start := literalPrefix(w.Pattern)
	if len(start) > 2*limit.IDBytes {
		return nil, 0, nil
	}
	var steps []step
	if w.Type == "" || w.Type == SortedSet {
		steps = append(steps, boardsByID(start))
		err = w.view(func(k *Keys) error {
			steps = steps[:1]
			for _, id := range catalog.Mapped(k.r) {
				steps = append(steps, mappedTables(id))
			}
			return nil
		})
	}
	if w.Type == "" || w.Type == Hash {
		for _, prefix := range append([]string{""}, prefixes...) {
			if strings.HasPrefix(start, prefix) || strings.HasPrefix(prefix, start) {
				steps = append(steps, profilesUnder(prefix, start[min(len(prefix), len(start)):]))
			}
		}
	}
	for i := 0; err == nil && i < len(steps); i++ {
		err = w.exhaust(steps[i])
	}
	items, next := w.finish()
	keys = strings.FieldsFunc(string(items), func(c rune) bool { return c == 0 })
	slices.Sort(keys)
	return slices.Compact(keys), next, err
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
			item := append([]byte(key), 0)
			w.offer(item[:len(key)], item)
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
			if ids = append(ids, b.ID); b.Exists(k.now) && b.RedisKey == "" && k.typeOf(&e) != None {
				keys = append(keys, b.ID)
			}
		}
		return keys, ids, err
	}
}

func mappedTables(id string) step {
	return func(k *Keys, after string) (keys, ids []string, err error) {
		b, err := catalog.Lookup(k.r, id)
		if b.Rules == nil {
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
			if ids = append(ids, p.Player); p.Object != nil && k.listedPrefix(&p) == prefix {
				keys = append(keys, prefix+p.Player)
			}
		}
		return keys, ids, nil
	}
}
