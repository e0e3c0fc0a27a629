package audit

import (
	"strconv"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// examined bounds the entries that one page passes over, so a page of a narrow filter may be short.
const examined = 2_000

// Filter selects entries. Its empty fields select all.
type Filter struct {
	Actor, Action, Target, Member string
	// Since is the earliest time, in Unix nanoseconds.
	Since int64
}

func (f *Filter) admits(e *Entry) bool {
	fits := func(want, got string) bool { return want == "" || want == got }
	return fits(f.Actor, e.Actor) && fits(f.Action, e.Action) && fits(f.Target, e.Target) && fits(f.Member, e.Member)
}

// List returns up to pageSize entries, newest first, and the cursor of the next page if there may be one.
func List(r store.Reader, f Filter, cursor string, pageSize int) (entries []*Entry, next string, err error) {
	from := store.Audit.Key()
	if cursor != "" {
		last, err := strconv.ParseUint(cursor, 36, 63)
		if err != nil {
			return nil, "", problem.ErrBadCursor
		}
		from = entryKey(int64(last)).Next()
	}
	most := examined
	if f == (Filter{Since: f.Since}) {
		most = pageSize
	}
	to := entryKey(max(f.Since, 0)).Next()
	if string(from) >= string(to) {
		return nil, "", nil
	}
	pairs := r.Scan(from, to, most+1)
	for i, pair := range pairs {
		e := store.FromJSON[Entry](pair.Value)
		if f.admits(e) {
			entries = append(entries, e)
		}
		if i+1 < len(pairs) && (len(entries) == pageSize || i+1 == most) {
			return entries, strconv.FormatInt(e.At, 36), nil
		}
	}
	return entries, "", nil
}
