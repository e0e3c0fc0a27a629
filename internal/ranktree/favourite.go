package ranktree

import (
	"bytes"
	"sync/atomic"
)

// The size of a run that is worth keeping.
const (
	favouriteRows  = 20
	favouriteBytes = 64 << 10
)

// favourite keeps a run of rows that readers ask for again and again, such as
// the top 100, in one piece until the next write. Readers share it without a lock.
type favourite struct {
	// asked is the latest run that was not kept. One is kept when it is asked for twice in a row.
	asked atomic.Uint64
	kept  atomic.Pointer[keptRun]
}

type keptRun struct {
	name uint64
	rows []byte
}

func (f *favourite) forget() {
	if f.asked.Load() != 0 {
		f.asked.Store(0)
		f.kept.Store(nil)
	}
}

func (t *indexed) appendRows(dst []byte, from, to int) []byte {
	f, name := &t.favourite, uint64(from)<<32|uint64(to)
	if run := f.kept.Load(); run != nil && run.name == name {
		return append(dst, run.rows...)
	}
	start := len(dst)
	dst = t.tree.root.appendRows(dst, &t.tree.rows.memory, from, to)
	if t.tree.size >= cachedRows && to-from >= favouriteRows && len(dst)-start <= favouriteBytes && f.asked.Swap(name) == name {
		f.kept.Store(&keptRun{name, bytes.Clone(dst[start:])})
	}
	return dst
}
