package activity

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/laurel/laurel/internal/store"
)

// A day's players lie in two places. The latest are its tail, one small record
// that most folds rewrite. A full tail spills into blocks, which hold 65,536
// numbers each: those of the day, and those of the aligned spans of 4 and 16
// days around it. So a fold writes little however many players there are, and
// 30 days are read from at most twelve spans.
const (
	maxTail   = 1 << 14
	blockBits = 16
)

// spans are the lengths in days, longest first.
var spans = [...]uint32{16, 4, 1}

// DecodeBitmap returns the bitmap in a stored value, or an empty one for nil. It
// shares the value's memory, but copies what it changes.
func DecodeBitmap(value []byte) *roaring.Bitmap {
	bitmap := roaring.New()
	if value != nil {
		if _, err := bitmap.FromBuffer(value); err != nil {
			panic(fmt.Errorf("activity: decoding a bitmap: %w", err)) // see store.FromJSON
		}
	}
	return bitmap
}

// AppendBitmap adds a bitmap's stored form to dst.
func AppendBitmap(dst []byte, bitmap *roaring.Bitmap) []byte {
	value, err := bitmap.ToBytes()
	if err != nil {
		panic(fmt.Errorf("activity: encoding a bitmap: %w", err))
	}
	return append(dst, value...)
}

// tail exists for every day on which somebody was active.
type tail struct {
	day Day
	// spills counts how often the day has written to its blocks.
	spills  uint64
	players *roaring.Bitmap
}

func tailKey(day Day) store.Key { return store.ActiveDays.Key().Uint(uint64(day.Ordinal())) }

// blockKey names a block of the span that starts on first.
func blockKey(span, block uint32, first Day) store.Key {
	return append(store.ActiveBlocks.Key(), byte(span)).Uint(uint64(block)).Uint(uint64(first.Ordinal()))
}

// dayOfKey returns the day that ends a tail's or a block's key.
func dayOfKey(key store.Key) Day { return FromOrdinal(binary.BigEndian.Uint32(key[len(key)-4:])) }

func spanAround(day Day, span uint32) Range {
	first := FromOrdinal(day.Ordinal() / span * span)
	return Range{From: first, To: first + Day(span) - 1}
}

func decodeTail(day Day, value []byte) tail {
	if value == nil {
		return tail{day: day, players: roaring.New()}
	}
	return tail{day: day, spills: binary.BigEndian.Uint64(value), players: DecodeBitmap(value[8:])}
}

// tailsIn returns the tails of a range in order, in memory of their own.
func tailsIn(r store.Reader, days Range) (tails []tail) {
	for _, pair := range r.Scan(tailKey(days.From), tailKey(days.To+1), store.MaxSpan) {
		tails = append(tails, decodeTail(dayOfKey(pair.Key), slices.Clone(pair.Value)))
	}
	return tails
}

// mark records that the players with some numbers were active on a day.
func mark(tx store.Tx, day Day, numbers []uint32) {
	t := decodeTail(day, tx.Get(tailKey(day)))
	t.players.AddMany(numbers)
	if t.players.GetCardinality() >= maxTail {
		spill(tx, day, t.players.ToArray())
		t.spills, t.players = t.spills+1, roaring.New()
	}
	tx.Put(tailKey(day), AppendBitmap(binary.BigEndian.AppendUint64(nil, t.spills), t.players))
}

// spill adds sorted numbers to the blocks of each span around a day.
func spill(tx store.Tx, day Day, numbers []uint32) {
	for len(numbers) > 0 {
		block := numbers[0] >> blockBits
		n := slices.IndexFunc(numbers, func(number uint32) bool { return number>>blockBits != block })
		if n < 0 {
			n = len(numbers)
		}
		for _, span := range spans {
			key := blockKey(span, block, spanAround(day, span).From)
			players := DecodeBitmap(tx.Get(key))
			before := players.GetCardinality()
			if players.AddMany(numbers[:n]); players.GetCardinality() > before {
				tx.Put(key, AppendBitmap(nil, players))
			}
		}
		numbers = numbers[n:]
	}
}
