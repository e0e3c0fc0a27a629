package keyspace

import (
	"encoding/binary"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/access"
)

const (
	bucketBits = 20
	buckets    = 1 << bucketBits
	offsetBits = 64 - bucketBits

	// listingBytes bounds one listing, and keptBytes all that a server keeps.
	listingBytes = 64 << 20
	keptBytes    = 256 << 20
	// A kept listing goes after keptTime without a call, or after crowdedTime if its room is needed.
	keptTime    = time.Minute
	crowdedTime = 2 * time.Second
)

// listing is what one pass found for a scan, in the order of the buckets that
// names are dealt into by their hash. It is complete for from <= bucket < to,
// and gives up its last buckets to stay within maxBytes.
type listing struct {
	pattern  []byte
	from, to uint64
	maxBytes int
	// matches counts those in other buckets too.
	matches int

	// items holds each item after its length, and places the bucket and offset of each.
	items  []byte
	places []uint64
}

func (l *listing) bytes() int { return len(l.items) + 8*len(l.places) }

// offer keeps item, if its name belongs in the listing.
func (l *listing) offer(name, item []byte) {
	if !Match(l.pattern, name) {
		return
	}
	l.matches++
	l.add(xxh3.Hash(name)%buckets, item)
	if l.bytes() > l.maxBytes && l.to > l.from+1 {
		full := *l
		l.to, l.items, l.places = l.from+(l.to-l.from)*3/4, nil, nil
		for _, place := range full.places {
			l.add(place>>offsetBits, full.item(place))
		}
	}
}

func (l *listing) add(bucket uint64, item []byte) {
	if l.from <= bucket && bucket < l.to {
		l.places = append(l.places, bucket<<offsetBits|uint64(len(l.items)))
		l.items = append(binary.BigEndian.AppendUint16(l.items, uint16(len(item))), item...)
	}
}

func (l *listing) item(place uint64) []byte {
	rest := l.items[place%(1<<offsetBits):]
	return rest[2:][:binary.BigEndian.Uint16(rest)]
}

// finish ends the pass. The listing does not change afterwards.
func (l *listing) finish() { slices.Sort(l.places) }

// page returns whole buckets from the given one on, until they hold count items, and the bucket after them.
func (l *listing) page(bucket uint64, count int64) (items iter.Seq[[]byte], next uint64) {
	start, _ := slices.BinarySearch(l.places, bucket<<offsetBits)
	end := start + int(min(count, int64(len(l.places)-start)))
	for end < len(l.places) && l.places[end]>>offsetBits == l.places[end-1]>>offsetBits {
		end++
	}
	if next = l.to; end < len(l.places) {
		next = l.places[end] >> offsetBits
	}
	return func(yield func([]byte) bool) {
		for _, place := range l.places[start:end] {
			if !yield(l.item(place)) {
				return
			}
		}
	}, next
}

// Listings keeps the listings of the large scans that are under way on a
// server, so that their calls need no pass each. The zero value is ready.
type Listings struct {
	mu     sync.Mutex
	byName map[listingName]*keptListing
	bytes  int
}

// listingName stands for one scan. Its key is empty for SCAN.
type listingName struct {
	caller       access.Caller
	ticket       uint64
	key, pattern string
	kind         Type
}

type keptListing struct {
	*listing
	used  time.Time
	timer *time.Timer
}

// find returns the scan's listing, if it is kept and covers a bucket.
func (ls *Listings) find(name listingName, bucket uint64) *listing {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	kept := ls.byName[name]
	if kept == nil || bucket < kept.from || bucket >= kept.to {
		return nil
	}
	kept.used = time.Now()
	kept.timer.Reset(keptTime)
	return kept.listing
}

// keep reports whether there was room. Scans in progress never push each other out.
func (ls *Listings) keep(name listingName, l *listing) bool {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.remove(name); ls.bytes+l.bytes() > keptBytes {
		for other, kept := range ls.byName {
			if time.Since(kept.used) > crowdedTime {
				ls.remove(other)
			}
		}
	}
	if ls.bytes+l.bytes() > keptBytes {
		return false
	}
	if ls.byName == nil {
		ls.byName = make(map[listingName]*keptListing)
	}
	ls.byName[name] = &keptListing{listing: l, used: time.Now(), timer: time.AfterFunc(keptTime, func() { ls.forget(name) })}
	ls.bytes += l.bytes()
	return true
}

func (ls *Listings) forget(name listingName) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	ls.remove(name)
}

func (ls *Listings) remove(name listingName) {
	if kept := ls.byName[name]; kept != nil {
		kept.timer.Stop()
		ls.bytes -= kept.bytes()
		delete(ls.byName, name)
	}
}
