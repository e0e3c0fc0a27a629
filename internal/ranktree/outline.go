package ranktree

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	windowBytes = 32
	headBytes   = 4
)

// window is the start of a key, padded with zeros. Keys with different windows
// sort as their windows do.
type window [windowBytes]byte

func (w *window) set(key []byte) {
	if len(key) >= windowBytes {
		*w = window(key)
		return
	}
	*w = window{}
	copy(w[:], key)
}

// differences returns a bit for each column in which w and other differ.
func (w *window) differences(other *window) uint32 {
	le := binary.LittleEndian
	return nonZeroBytes(le.Uint64(w[0:])^le.Uint64(other[0:])) |
		nonZeroBytes(le.Uint64(w[8:])^le.Uint64(other[8:]))<<8 |
		nonZeroBytes(le.Uint64(w[16:])^le.Uint64(other[16:]))<<16 |
		nonZeroBytes(le.Uint64(w[24:])^le.Uint64(other[24:]))<<24
}

// nonZeroBytes returns a bit for each byte of x that is not zero.
func nonZeroBytes(x uint64) uint32 {
	const low7, gather = 0x7F7F7F7F7F7F7F7F, 0x0002040810204081
	return uint32(((x&low7 + low7) | x) &^ low7 * gather >> 56)
}

// probe is a key prepared for searching.
type probe struct {
	window window
	key    []byte
}

func (p *probe) set(key []byte) {
	p.key = key
	p.window.set(key)
}

// outline lets a node order its keys without fetching them. Written one below
// the other, neighbouring keys agree in most columns: the high bytes of a
// score, the low bytes of a round float, the "player:000" of an id. A key's
// head is its bytes in the first four columns where they do not agree. Unlike
// the bytes after a common prefix, a head can so tell apart both the scores in
// a node and the members that share one.
//
// Every key of the node equals sample in the fixed columns, which are all those
// before the last head column that are not head columns themselves.
type outline struct {
	sample  window
	fixed   uint32
	columns [headBytes]uint8
}

// draw makes the outline of keys that equal sample but for the varying columns.
func (o *outline) draw(sample *window, varying uint32) {
	// With too few varying columns, the last ones of the window make up the number.
	for spare := uint32(1) << (windowBytes - 1); bits.OnesCount32(varying) < headBytes; spare >>= 1 {
		varying |= spare
	}
	rest := varying
	for i := range o.columns {
		o.columns[i] = uint8(bits.TrailingZeros32(rest))
		rest &= rest - 1
	}
	o.sample = *sample
	o.fixed = ^varying & (1<<o.columns[headBytes-1] - 1)
}

func (o *outline) head(w *window) uint32 {
	return uint32(w[o.columns[0]%windowBytes])<<24 | uint32(w[o.columns[1]%windowBytes])<<16 |
		uint32(w[o.columns[2]%windowBytes])<<8 | uint32(w[o.columns[3]%windowBytes])
}

// covers reports whether w agrees with the node's keys in the fixed columns.
func (o *outline) covers(w *window) bool {
	le, s := binary.LittleEndian, &o.sample
	return (le.Uint64(w[0:])^le.Uint64(s[0:]))&byteMasks[byte(o.fixed)]|
		(le.Uint64(w[8:])^le.Uint64(s[8:]))&byteMasks[byte(o.fixed>>8)]|
		(le.Uint64(w[16:])^le.Uint64(s[16:]))&byteMasks[byte(o.fixed>>16)]|
		(le.Uint64(w[24:])^le.Uint64(s[24:]))&byteMasks[byte(o.fixed>>24)] == 0
}

// byteMasks widens each bit of its index to a byte.
var byteMasks = func() (masks [256]uint64) {
	for i := 1; i < len(masks); i++ {
		masks[i] = masks[i/2]<<8 | uint64(i%2*0xFF)
	}
	return masks
}()

// bound places a window that is not covered: the keys before it are exactly
// those with heads below the result.
func (o *outline) bound(w *window) uint64 {
	column := bits.TrailingZeros32(o.sample.differences(w) & o.fixed)
	deciding := bits.OnesCount32(^o.fixed & (1<<column - 1))
	ignored := uint32(math.MaxUint32) >> (8 * deciding)
	if w[column] < o.sample[column] {
		return uint64(o.head(w) &^ ignored)
	}
	return uint64(o.head(w)|ignored) + 1
}
