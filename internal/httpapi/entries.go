package httpapi

import (
	"bytes"
	"slices"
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

// appendText is appendString for text that is left out when it is empty.
func appendText(dst []byte, key, text string) []byte {
	if text == "" {
		return dst
	}
	return appendString(dst, key, text)
}

func appendTime(dst []byte, key string, nanos int64) []byte {
	return append(utc(nanos).AppendFormat(append(append(dst, key...), '"'), time.RFC3339Nano), '"')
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
		dst = appendTime(dst, `,"at":`, entry.At)
	}
	if e.TierRank > 0 {
		dst = appendInt(appendString(dst, `,"tier":`, l.TierName(e)), `,"tier_rank":`, int(e.TierRank))
	}
	if l.Compared && e.Was > 0 {
		dst = appendInt(dst, `,"movement":`, e.Was-e.Rank)
	} else if l.Compared {
		dst = append(dst, `,"movement":null`...)
	}
	dst = appendPartition(dst, l)
	if len(entry.Meta) > 0 && !l.HideMeta {
		dst = append(append(dst, `,"meta":`...), entry.Meta...)
	}
	return dst
}

func appendPartition(dst []byte, l *standings.Listing) []byte {
	return appendText(dst, `,"partition":`, l.Partition)
}

// appendTable adds the table's size under key, and then its period if it has one.
func appendTable(dst []byte, key string, l *standings.Listing) []byte {
	return appendText(appendInt(dst, key, l.Total), `,"period":`, l.Period)
}

// openListing starts a reply with the table's size and the key of its entries.
func openListing(dst []byte, l *standings.Listing) []byte {
	return append(appendTable(dst, `{"total":`, l), `,"entries":`...)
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
	// entries are kept, without their rows, if they were compared or have tiers, which other rows decide.
	entries []standings.Entry
}

// pageKey is what decides a page's JSON besides its rows, their earlier ranks and their tiers. The two ranks fix those between them.
type pageKey struct {
	rules               *board.Rules
	partition           string
	hideMeta, compared  bool
	firstRank, lastRank int
}

func (p *renderedPage) render(l *standings.Listing) []byte {
	if l.Profiles != nil {
		p.key, p.json = pageKey{}, appendEntries(p.json[:0], l)
		return p.json
	}
	key := pageKey{rules: l.Rules, partition: l.Partition, hideMeta: l.HideMeta, compared: l.Compared}
	if n := len(l.Entries); n > 0 {
		key.firstRank, key.lastRank = l.Entries[0].Rank, l.Entries[n-1].Rank
	}
	var entries []standings.Entry
	if l.Compared || l.Rules.Tiers != nil {
		entries = l.Entries
	}
	if key != p.key || !bytes.Equal(l.Rows(), p.rows) || !slices.EqualFunc(p.entries, entries, standings.Entry.Alike) {
		p.entries = p.entries[:0]
		for _, e := range entries {
			e.Row = nil
			p.entries = append(p.entries, e)
		}
		p.key, p.rows, p.json = key, append(p.rows[:0], l.Rows()...), appendEntries(p.json[:0], l)
	}
	return p.json
}

func appendList[T any](dst []byte, key string, items []T, appendItem func([]byte, T) []byte) []byte {
	dst = append(append(dst, key...), '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, item)
	}
	return append(dst, ']')
}
