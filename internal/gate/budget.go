package gate

import "sync/atomic"

// Budget is memory that clients share.
type Budget struct {
	size int64
	used atomic.Int64
}

// Used returns the bytes that are held.
func (b *Budget) Used() int { return int(b.used.Load()) }

// Share is one holder's part of a Budget. The zero Share holds nothing. It is not for concurrent use.
type Share struct {
	budget *Budget
	bytes  int64
}

// Hold makes the share so many bytes of a budget, or else reports that this has
// not that much left. A lone holder is never refused, so whatever is within its
// own limit can succeed.
func (s *Share) Hold(b *Budget, bytes int) bool {
	if b != s.budget {
		s.Release()
	}
	more := int64(bytes) - s.bytes
	if more == 0 {
		return true
	}
	if used := b.used.Add(more); more > 0 && used > max(b.size, int64(bytes)) {
		b.used.Add(-more)
		return false
	}
	s.budget, s.bytes = b, int64(bytes)
	return true
}

// Release gives back all that the share holds.
func (s *Share) Release() {
	if s.budget != nil {
		s.budget.used.Add(-s.bytes)
		*s = Share{}
	}
}
