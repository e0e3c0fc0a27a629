package cluster

import (
	"bytes"
	"slices"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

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
		return k.resident.scan(from, to, limit)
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
