package httpapi

import (
	"bytes"
	"strconv"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/standings"
)

func appendInt(dst []byte, key string, n int) []byte {
	return strconv.AppendInt(append(dst, key...), int64(n), 10)
}

// appendString adds key and then text, which is UTF-8, as a JSON string. A library's encoder would allocate for each.
func appendString[T ~string | []byte](dst []byte, key string, text T) []byte {
	const hex = "0123456789abcdef"
	dst = append(append(dst, key...), '"')
	start := 0
	for i := range len(text) {
		if c := text[i]; c < ' ' {
			dst = append(append(dst, text[start:i]...), '\\', 'u', '0', '0', hex[c>>4], hex[c&0xF])
			start = i + 1
		} else if c == '"' || c == '\\' {
			dst = append(append(dst, text[start:i]...), '\\')
			start = i
		}
	}
	return append(append(dst, text[start:]...), '"')
}

func appendValue(dst []byte, f *board.Field, v board.Value) []byte {
	if f.Finite(v) {
		return f.Append(dst, v)
	}
	return append(f.Append(append(dst, '"'), v), '"')
}

// openEntry adds an entry as an object that still lacks its closing brace.
func openEntry(dst []byte, l *standings.Listing, e standings.Entry) []byte {
	var entry board.Entry
	var id [row.MaxMemberLen]byte
	l.Rules.Decode(e.Row, &entry)
	criteria := l.Rules.Criteria

	dst = appendInt(dst, `{"rank":`, e.Rank)
	dst = appendString(dst, `,"member":`, row.AppendID(id[:0], e.Row.Member()))
	dst = appendValue(append(dst, `,"score":`...), &criteria[0], entry.Score[0])
	if len(criteria) > 1 {
		before := `,"fields":{`
		for i := range criteria {
			dst = append(appendString(dst, before, criteria[i].Name), ':')
			dst, before = appendValue(dst, &criteria[i], entry.Score[i]), ","
		}
		dst = append(dst, '}')
	}
	if entry.At != board.NoTime {
		dst = append(time.Unix(0, entry.At).UTC().AppendFormat(append(dst, `,"at":"`...), time.RFC3339Nano), '"')
	}
	dst = appendPartition(dst, l)
	if len(entry.Meta) > 0 && !l.HideMeta {
		dst = append(append(dst, `,"meta":`...), entry.Meta...)
	}
	return dst
}

func appendPartition(dst []byte, l *standings.Listing) []byte {
	if l.Partition == "" {
		return dst
	}
	return appendString(dst, `,"partition":`, l.Partition)
}

// openListing starts a reply with the table's size and the key of its entries.
func openListing(dst []byte, l *standings.Listing) []byte {
	return append(appendInt(dst, `{"total":`, l.Total), `,"entries":`...)
}

func appendEntries(dst []byte, l *standings.Listing) []byte {
	dst = append(dst, '[')
	for i, e := range l.Entries {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(appendProfile(openEntry(dst, l, e), l, i), '}')
	}
	return append(dst, ']')
}

func appendCursor(dst []byte, key string, cursor []byte) []byte {
	if len(cursor) == 0 {
		return append(append(dst, key...), "null"...)
	}
	return appendString(dst, key, cursor)
}

// renderedPage remembers the JSON of one page, because most requests are for
// the same top. The table is still read every time, and the JSON is reused only
// if all that it was made from is the same, so it cannot be stale.
type renderedPage struct {
	key        pageKey
	rows, json []byte
}

// pageKey is what decides a page's JSON besides its rows. The two ranks fix those between them.
type pageKey struct {
	rules               *board.Rules
	partition           string
	hideMeta            bool
	firstRank, lastRank int
}

func (p *renderedPage) render(l *standings.Listing) []byte {
	if l.Profiles != nil {
		return appendEntries(nil, l)
	}
	key := pageKey{rules: l.Rules, partition: l.Partition, hideMeta: l.HideMeta}
	if n := len(l.Entries); n > 0 {
		key.firstRank, key.lastRank = l.Entries[0].Rank, l.Entries[n-1].Rank
	}
	if key != p.key || !bytes.Equal(l.Rows(), p.rows) {
		p.key, p.rows, p.json = key, append(p.rows[:0], l.Rows()...), appendEntries(p.json[:0], l)
	}
	return p.json
}
