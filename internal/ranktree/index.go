package ranktree

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
)

const (
	bucketSlots = 12
	// segmentBuckets bounds the members that one insert may have to hash again.
	segmentBuckets = 256
)

// seed differs from one process to the next, so nobody can choose ids that collide.
var seed = maphash.MakeSeed()

// hash is the hash of a member. Its high bits choose a segment, its low byte is
// the tag and the bits above that choose a bucket.
type hash uint64

func hashOf(member []byte) hash { return hash(maphash.Bytes(seed, member)) }

func (h hash) tag() byte { return max(byte(h), 1) }

// bucket fills one cache line. A slot with the tag 0 is empty.
type bucket struct {
	tags [bucketSlots]byte
	// passed counts the members that found the bucket full and lie in a later one.
	passed uint32
	refs   [bucketSlots]ref
}

// matches returns a bit for each slot that has the tag.
func (b *bucket) matches(tag byte) uint32 {
	all := uint64(tag) * 0x0101010101010101
	others := nonZeroBytes(binary.LittleEndian.Uint64(b.tags[:])^all) |
		nonZeroBytes(uint64(binary.LittleEndian.Uint32(b.tags[8:]))^all)<<8
	return ^others & (1<<bucketSlots - 1)
}

// segment is an open-addressed table of the members whose hashes share their first depth bits.
type segment struct {
	buckets []bucket // a power of two
	members int32
	depth   uint8
}

func capacity(buckets int) int { return buckets * bucketSlots * 7 / 8 }

// bucket returns the one that h tries after so many others.
func (s *segment) bucket(h hash, tried int) *bucket {
	return &s.buckets[(int(h>>8)+tried*(tried+1)/2)&(len(s.buckets)-1)]
}

func (s *segment) add(h hash, r ref) {
	s.members++
	for tried := 0; ; tried++ {
		b := s.bucket(h, tried)
		if empty := b.matches(0); empty != 0 {
			i := bits.TrailingZeros32(empty)
			b.tags[i], b.refs[i] = h.tag(), r
			return
		}
		b.passed++
	}
}

// index finds a member's row by extendible hashing: a full segment splits in
// two on its own, so growth never stalls a write for long.
type index struct {
	// directory has a power of two of entries, chosen by the first bits of a
	// hash. A segment fills a run of them.
	directory []*segment
}

// reserve sizes an index that holds nothing for so many members.
func (x *index) reserve(members int) {
	buckets := 1
	for capacity(buckets) < members {
		buckets *= 2
	}
	x.directory = make([]*segment, max(buckets/segmentBuckets, 1))
	for i := range x.directory {
		x.directory[i] = &segment{buckets: make([]bucket, min(buckets, segmentBuckets)), depth: x.depth()}
	}
}

func (x *index) depth() uint8 { return uint8(bits.TrailingZeros(uint(len(x.directory)))) }

func (x *index) entry(h hash) int {
	i, _ := bits.Mul64(uint64(h), uint64(len(x.directory)))
	return int(i)
}

func (x *index) segment(h hash) *segment { return x.directory[x.entry(h)] }

// find returns the bucket and slot that hold member, or nil.
func (x *index) find(rows *memory, h hash, member []byte) (b *bucket, slot int) {
	s := x.segment(h)
	for tried := range s.buckets {
		b = s.bucket(h, tried)
		for m := b.matches(h.tag()); m != 0; m &= m - 1 {
			if slot = bits.TrailingZeros32(m); bytes.Equal(rows.member(b.refs[slot]), member) {
				return b, slot
			}
		}
		if b.passed == 0 {
			break
		}
	}
	return nil, 0
}

// add records a member that the index does not hold.
func (x *index) add(rows *memory, h hash, r ref) {
	s := x.segment(h)
	for ; int(s.members) >= capacity(len(s.buckets)); s = x.segment(h) {
		x.grow(rows, h)
	}
	s.add(h, r)
}

// remove empties a slot that find returned.
func (s *segment) remove(h hash, b *bucket, slot int) {
	s.members--
	b.tags[slot] = 0
	for tried := 0; s.bucket(h, tried) != b; tried++ {
		s.bucket(h, tried).passed--
	}
}

// grow doubles the segment of h or, once that has its full size, splits it.
func (x *index) grow(rows *memory, h hash) {
	s := x.segment(h)
	var space [segmentBuckets * bucketSlots]ref
	refs := s.appendRefs(space[:0])
	s.members = 0
	if len(s.buckets) < segmentBuckets {
		s.buckets = make([]bucket, 2*len(s.buckets))
	} else {
		clear(s.buckets)
		x.split(h)
	}
	for batch := range slices.Chunk(refs, 64) {
		rows.touch(batch)
		for _, r := range batch {
			moved := hashOf(rows.member(r))
			x.segment(moved).add(moved, r)
		}
	}
}

// split gives the upper half of the entries of h's segment to a new one.
func (x *index) split(h hash) {
	s := x.segment(h)
	if s.depth == x.depth() {
		doubled := make([]*segment, 2*len(x.directory))
		for i := range doubled {
			doubled[i] = x.directory[i/2]
		}
		x.directory = doubled
	}
	run := len(x.directory) >> s.depth
	first := x.entry(h) &^ (run - 1)
	s.depth++
	upper := &segment{buckets: make([]bucket, segmentBuckets), depth: s.depth}
	for i := run / 2; i < run; i++ {
		x.directory[first+i] = upper
	}
}

func (s *segment) appendRefs(dst []ref) []ref {
	for i := range s.buckets {
		b := &s.buckets[i]
		for slot, tag := range b.tags {
			if tag != 0 {
				dst = append(dst, b.refs[slot])
			}
		}
	}
	return dst
}
