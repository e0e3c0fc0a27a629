package cluster

import (
	"bytes"
	"slices"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

// resident holds the pairs of the resident spaces in key order. It is replaced, never changed.
type resident []store.Pair

func residentEnd() store.Key {
	var space store.Space
	for space.Resident() {
		space++
	}
	return space.Key()
}

func (r resident) find(key store.Key) (int, bool) {
	return slices.BinarySearchFunc(r, key, func(p store.Pair, key store.Key) int { return bytes.Compare(p.Key, key) })
}

func (r resident) get(key store.Key) []byte {
	if i, found := r.find(key); found {
		return r[i].Value
	}
	return nil
}

func (r resident) with(writes []store.Pair) *resident {
	next := make(resident, 0, len(r)+len(writes))
	for _, p := range slices.SortedFunc(slices.Values(writes), func(a, b store.Pair) int { return bytes.Compare(a.Key, b.Key) }) {
		i, found := r.find(p.Key)
		if next, r = append(next, r[:i]...), r[i:]; found {
			r = r[1:]
		}
		if p.Value != nil {
			next = append(next, p)
		}
	}
	next = append(next, r...)
	return &next
}

// keyed is the keyed state as far as a view or a batch has fetched it. A read
// of anything else is answered "absent" and noted for the next fetch.
type keyed struct {
	resident *resident
	values   map[string][]byte
	scans    map[scan][]store.Pair

	wantedKeys  []string
	wantedScans []scan
}

type scan struct {
	from, to string
	limit    int
}

func (k *keyed) missed() bool { return len(k.wantedKeys)+len(k.wantedScans) > 0 }

func (k *keyed) Get(key store.Key) []byte {
	if key.Space().Resident() {
		return k.resident.get(key)
	}
	value, known := k.values[string(key)]
	if !known {
		if k.values == nil {
			k.values = make(map[string][]byte)
		}
		wanted := string(key)
		k.values[wanted], k.wantedKeys = nil, append(k.wantedKeys, wanted)
	}
	return value
}

func (k *keyed) Scan(from, to store.Key, limit int) []store.Pair {
	if limit <= 0 || bytes.Compare(from, to) >= 0 {
		return nil
	}
	if from.Space().Resident() {
		start, _ := k.resident.find(from)
		end, _ := k.resident.find(to)
		return slices.Clone((*k.resident)[start : start+min(limit, end-start)])
	}
	wanted := scan{string(from), string(to), limit}
	pairs, known := k.scans[wanted]
	if !known {
		if k.scans == nil {
			k.scans = make(map[scan][]store.Pair)
		}
		k.scans[wanted], k.wantedScans = nil, append(k.wantedScans, wanted)
	}
	return slices.Clone(pairs)
}

// request queues the queries for what was missed.
func (k *keyed) request(session *truth.Session) {
	session.Pairs(k.wantedKeys, func(p store.Pair) { k.values[string(p.Key)] = p.Value })
	for _, wanted := range k.wantedScans {
		session.Scan(store.Key(wanted.from), store.Key(wanted.to), wanted.limit, func(p store.Pair) {
			k.scans[wanted] = append(k.scans[wanted], p)
		})
	}
	k.wantedKeys, k.wantedScans = nil, nil
}
