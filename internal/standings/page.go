package standings

import (
	"bytes"
	"encoding/base64"
	"strconv"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// Bounds limits a read to entries whose first field lies between two numbers,
// both included. A nil bound is open.
type Bounds struct{ Min, Max []byte }

// PageQuery selects a page of the entries within Bounds or else a Tier, by Offset or by Cursor.
type PageQuery struct {
	Bounds
	Tier   []byte
	Limit  int
	Offset int
	Cursor []byte
}

// A cursor is a direction and the key of the row next to the page that it
// leads to. Being a place in the order, not a position, it neither skips nor
// repeats an entry when others come and go.
const (
	cursorForward  = 'n'
	cursorBackward = 'p'
	// The row of an erased member has no key to go by. It lies in an archive, whose positions stay, so an offset does.
	cursorOffset = '.'
)

func (b Bounds) values(rules *board.Rules) (values board.Range, err error) {
	values = board.Everything
	if b.Min != nil {
		if _, values, err = rules.Criteria[0].Split(b.Min); err != nil {
			return values, problem.New(problem.Invalid, "min: %v", err)
		}
	}
	if b.Max != nil {
		atMost, _, err := rules.Criteria[0].Split(b.Max)
		if err != nil {
			return values, problem.New(problem.Invalid, "max: %v", err)
		}
		values = values.Intersect(atMost)
	}
	return values, nil
}

func (b Bounds) keys(rules *board.Rules) (low, high []byte, err error) {
	values, err := b.values(rules)
	low, high = rules.Keys(values)
	return low, high, err
}

// Page lists the entries that q selects.
func (l *Listing) Page(table store.Table, q *PageQuery) (err error) {
	span := store.Span{Offset: min(q.Offset, store.MaxSpan), Limit: q.Limit}
	if span.Low, span.High, err = q.keys(l.Rules); err != nil {
		return err
	}
	if len(q.Cursor) > 0 {
		if err := follow(q.Cursor, &span); err != nil {
			return err
		}
	}
	switch {
	case q.Tier == nil:
		l.read(table, span)
	case q.Min != nil || q.Max != nil:
		return problem.New(problem.Invalid, "give tier, or min and max, not both")
	default:
		if err := l.readTier(table, span, q.Tier); err != nil {
			return err
		}
	}
	l.assignTiers(table)
	if n := len(l.Entries); n > 0 {
		if l.page.First+n < l.page.High {
			l.Next = appendCursor(l.Next, cursorForward, l.Entries[n-1].Row, l.page.First+n-l.page.Low)
		}
		if l.page.First > l.page.Low {
			l.Prev = appendCursor(l.Prev, cursorBackward, l.Entries[0].Row, l.page.First-l.page.Low)
		}
	}
	l.dropErased()
	return nil
}

// appendCursor adds the cursor of a page's edge, which has r on one side and so many rows before it.
func appendCursor(dst []byte, direction byte, r row.Row, offset int) []byte {
	if r.Erased() {
		return strconv.AppendInt(append(dst, direction, cursorOffset), int64(offset), 10)
	}
	return base64.RawURLEncoding.AppendEncode(append(dst, direction), r.Key())
}

func follow(cursor []byte, span *store.Span) error {
	direction, place := cursor[0], cursor[1:]
	usable := direction == cursorForward || direction == cursorBackward
	if digits, counted := bytes.CutPrefix(place, []byte{cursorOffset}); counted {
		offset, err := strconv.ParseUint(string(digits), 10, 32)
		span.Offset, usable = int(offset), usable && err == nil
	} else {
		key, err := base64.RawURLEncoding.AppendDecode(nil, place)
		span.Anchor, span.At, usable = store.AtKey, key, usable && err == nil && len(key) > 0 && len(key) <= row.MaxKeyLen
		if direction == cursorForward {
			span.At = store.Key(key).Next()
		}
	}
	if !usable {
		return problem.New(problem.Invalid, "cursor is not one that this server gave: pass next or prev as it came")
	}
	if direction == cursorBackward {
		span.Offset -= span.Limit
	}
	return nil
}

// Count returns the number of entries within bounds.
func Count(rules *board.Rules, table store.Table, bounds Bounds) (int, error) {
	low, high, err := bounds.keys(rules)
	if err != nil {
		return 0, err
	}
	var page store.Page
	table.Read(store.Span{Low: low, High: high}, store.EarlierRows, &page)
	return page.High - page.Low, nil
}
