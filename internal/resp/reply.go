package resp

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/sortedset"
)

// refusal is an error reply, which starts with its code.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// replies gathers what is to be sent, in RESP2 or RESP3.
type replies struct {
	buf   []byte
	resp3 bool
	// latest is the last page that was sent, since clients ask for the top again and again.
	latest page
}

// page is a list of members, with all that its reply depends on.
type page struct {
	form        pageForm
	rows, reply []byte
}

type pageForm struct {
	rules *board.Rules
	shown layout
	resp3 bool
	// count need not fit the rows in a run that the store throws away.
	count int
}

func appendHeader(dst []byte, kind byte, n int64) []byte {
	switch {
	case uint64(n) < 10:
		return append(dst, kind, '0'+byte(n), '\r', '\n')
	case uint64(n) < 100:
		return append(dst, kind, '0'+byte(n)/10, '0'+byte(n)%10, '\r', '\n')
	}
	return append(strconv.AppendInt(append(dst, kind), n, 10), '\r', '\n')
}

func (r *replies) raw(text string) { r.buf = append(r.buf, text...) }
func (r *replies) ok()             { r.raw("+OK\r\n") }
func (r *replies) int64(n int64)   { r.buf = appendHeader(r.buf, ':', n) }
func (r *replies) int(n int)       { r.int64(int64(n)) }
func (r *replies) array(n int)     { r.buf = appendHeader(r.buf, '*', int64(n)) }

func (r *replies) bool(yes bool) {
	if yes {
		r.int(1)
	} else {
		r.int(0)
	}
}

func (r *replies) status(text string) {
	r.buf = append(append(append(r.buf, '+'), text...), '\r', '\n')
}

// error keeps the text, which may quote the client, on one line.
func (r *replies) error(text string) {
	r.buf = append(r.buf, '-')
	for _, c := range []byte(text) {
		if c == '\r' || c == '\n' {
			c = ' '
		}
		r.buf = append(r.buf, c)
	}
	r.raw("\r\n")
}

func (r *replies) text(texts ...string) {
	for _, text := range texts {
		r.buf = append(append(appendHeader(r.buf, '$', int64(len(text))), text...), '\r', '\n')
	}
}

func (r *replies) texts(texts []string) {
	r.array(len(texts))
	r.text(texts...)
}

// prose is text for a person to read.
func (r *replies) prose(text string) {
	if r.resp3 {
		r.buf = fmt.Appendf(r.buf, "=%d\r\ntxt:%s\r\n", len("txt:")+len(text), text)
	} else {
		r.text(text)
	}
}

// pairs starts a map.
func (r *replies) pairs(n int) {
	if r.resp3 {
		r.buf = appendHeader(r.buf, '%', int64(n))
	} else {
		r.array(2 * n)
	}
}

func (r *replies) null()      { r.nullOr("$-1\r\n") }
func (r *replies) nullArray() { r.nullOr("*-1\r\n") }

func (r *replies) nullOr(resp2 string) {
	if r.resp3 {
		r.raw("_\r\n")
	} else {
		r.raw(resp2)
	}
}

// score writes a double, with the exact digits of a field that is not a float.
func (r *replies) score(f *board.Field, v board.Value) {
	var space [40]byte
	if f.Type == board.Float {
		r.double(appendFloat(space[:0], v.Float()))
	} else {
		r.double(f.Append(space[:0], v))
	}
}

func (r *replies) double(digits []byte) {
	if r.resp3 {
		r.buf = append(r.buf, ',')
	} else {
		r.buf = appendHeader(r.buf, '$', int64(len(digits)))
	}
	r.buf = append(append(r.buf, digits...), '\r', '\n')
}

// layout is how a list of members shows their scores.
type layout uint8

const (
	withoutScores layout = iota
	// withScores makes each member and score a pair in RESP3, and is flatScores in RESP2.
	withScores
	flatScores
)

func (r *replies) rows(rows sortedset.Rows, shown layout) {
	const keptRowBytes = 8 << 10
	form, p := pageForm{rows.Rules, shown, r.resp3, rows.Count}, &r.latest
	if len(p.reply) > 0 && form == p.form && bytes.Equal(rows.Bytes, p.rows) {
		r.buf = append(r.buf, p.reply...)
		return
	}
	start := len(r.buf)
	if r.renderRows(rows, shown); len(rows.Bytes) <= keptRowBytes {
		*p = page{form, append(p.rows[:0], rows.Bytes...), append(p.reply[:0], r.buf[start:]...)}
	}
}

func (r *replies) renderRows(rows sortedset.Rows, shown layout) {
	if shown == withoutScores {
		r.array(rows.Count)
		r.buf = appendMembers(r.buf, rows.Bytes)
		return
	}
	paired := shown == withScores && r.resp3
	if paired {
		r.array(rows.Count)
	} else {
		r.array(2 * rows.Count)
	}
	for stored := range row.All(rows.Bytes) {
		if paired {
			r.raw("*2\r\n")
		}
		r.buf = appendMembers(r.buf, stored)
		r.score(&rows.Rules.Criteria[0], rows.Rules.FirstValue(stored))
	}
}

// appendMembers is most of the time that a top 100 takes, so it spells out the usual header.
func appendMembers(dst, rows []byte) []byte {
	for stored := range row.All(rows) {
		member := stored.Member()
		if n := uint8(row.IDLen(member)); n >= 10 && n < 100 {
			dst = append(dst, '$', '0'+n/10, '0'+n%10, '\r', '\n')
		} else {
			dst = appendHeader(dst, '$', int64(n))
		}
		dst = append(row.AppendID(dst, member), '\r', '\n')
	}
	return dst
}
