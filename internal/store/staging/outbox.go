package staging

import (
	"hash/maphash"
	"math/bits"

	"github.com/laurel/laurel/internal/store"
)

// runBytes is about the size of a record in the outbox, so that a reader can take a large commit's notes in parts.
const runBytes = 8 << 10

// outbox gathers a batch's notes, and remembers those of earlier batches.
type outbox struct {
	notes []note
	ids   []byte
	run   []byte

	sent fingerprints
	// unconfirmed is set while sent holds notes that may never become durable.
	unconfirmed bool
}

// note has the id that ends at end in outbox.ids, and starts where the one before it ends.
type note struct {
	tag, fingerprint uint64
	end              int
}

var noteSeed = maphash.MakeSeed()

// Post implements store.Tx.
func (b *Batch) Post(tag uint64, id []byte) {
	const odd = 0x9E3779B97F4A7C15 // so that two tags of one id never share a fingerprint
	o := &b.outbox
	o.ids = append(o.ids, id...)
	o.notes = append(o.notes, note{tag: tag, fingerprint: maphash.Bytes(noteSeed, id) + tag*odd, end: len(o.ids)})
}

// Committed says that the result of Commit is durable.
func (b *Batch) Committed() { b.outbox.unconfirmed = false }

func (o *outbox) reset() {
	if o.unconfirmed {
		o.sent, o.unconfirmed = fingerprints{}, false
	}
	if o.notes, o.ids = o.notes[:0], o.ids[:0]; cap(o.notes) > 4*retainedEntries {
		o.notes, o.ids = nil, nil
	}
}

// truncate keeps the first n notes.
func (o *outbox) truncate(n int) {
	end := 0
	if o.notes = o.notes[:n]; n > 0 {
		end = o.notes[n-1].end
	}
	o.ids = o.ids[:end]
}

// sendNotes turns the notes that are news into pairs.
func (b *Batch) sendNotes() {
	o := &b.outbox
	o.sent.reserve(len(o.notes))
	o.sent.warm(o.notes)
	start := 0
	for i, n := range o.notes {
		if o.sent.add(n.fingerprint) {
			o.run, o.unconfirmed = store.AppendNote(o.run, n.tag, o.ids[start:n.end]), true
		}
		if start = n.end; len(o.run) >= runBytes || len(o.run) > 0 && i == len(o.notes)-1 {
			b.pairs = append(b.pairs, store.Pair{Key: store.OutboxKey(b.Stamp(0)), Value: b.arena.copy(o.run)})
			o.run = o.run[:0]
		}
	}
	o.truncate(0)
}

// fingerprints is an open-addressed set of 64-bit hashes that forgets everything
// when it is full. A new note is mistaken for one of a full set with a chance of
// 1 in 6 trillion, and the hash's seed is secret.
type fingerprints struct {
	slots []uint64 // 0 is free
	count int
	// touched keeps the compiler from dropping the loads of warm.
	touched uint64
}

const (
	minFingerprintSlots = 1 << 10
	maxFingerprintSlots = 1 << 22 // 32 MiB, for 3 million notes
)

func (f *fingerprints) room() int { return len(f.slots)/4*3 - f.count }

// home goes by the high bits, so that growing moves through both tables in order.
func (f *fingerprints) home(fingerprint uint64) int {
	i, _ := bits.Mul64(fingerprint, uint64(len(f.slots)))
	return int(i)
}

func (f *fingerprints) reserve(n int) {
	for f.room() < n && len(f.slots) < maxFingerprintSlots {
		old := f.slots
		*f = fingerprints{slots: make([]uint64, max(minFingerprintSlots, 2*len(old)))}
		for _, fingerprint := range old {
			if fingerprint != 0 {
				f.add(fingerprint)
			}
		}
	}
}

// warm loads the notes' slots with no branch between them, so that the cache misses overlap.
func (f *fingerprints) warm(notes []note) {
	var sum uint64
	for i := range notes {
		sum += f.slots[f.home(notes[i].fingerprint)]
	}
	f.touched = sum
}

// add reports whether the fingerprint is new.
func (f *fingerprints) add(fingerprint uint64) bool {
	if f.room() == 0 {
		clear(f.slots)
		f.count = 0
	}
	for i := f.home(fingerprint); ; i = (i + 1) & (len(f.slots) - 1) {
		switch f.slots[i] {
		case 0:
			f.slots[i] = fingerprint
			f.count++
			return true
		case fingerprint:
			return false
		}
	}
}
