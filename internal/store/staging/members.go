package staging

import (
	"bytes"
	"hash/maphash"
)

// memberIndex leads from a member to its change, by open addressing. A slot
// holds an index plus one, or 0. Every row write passes through it twice, and a
// Go map there would be a tenth of the cost of a write.
type memberIndex []uint32

var seed = maphash.MakeSeed()

// slot returns the slot that holds member, or the empty one that would.
func (x memberIndex) slot(changes []RowChange, member []byte) *uint32 {
	for i := maphash.Bytes(seed, member); ; i++ {
		slot := &x[i&uint64(len(x)-1)]
		if *slot == 0 || bytes.Equal(changes[*slot-1].Member, member) {
			return slot
		}
	}
}

// reserve makes room for one more change. It keeps three slots in four empty.
func (x *memberIndex) reserve(changes []RowChange) {
	if 4*len(changes) < len(*x) {
		return
	}
	*x = make(memberIndex, max(16, 4*len(*x)))
	for i := range changes {
		*x.slot(changes, changes[i].Member) = uint32(i) + 1
	}
}

// emptied returns an empty index for a layer that is likely to have as many changes again.
func (x memberIndex) emptied(changes int) memberIndex {
	if len(x) > 64*changes+1024 || changes > retainedEntries {
		return nil
	}
	clear(x)
	return x
}
