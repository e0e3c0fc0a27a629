package index

import (
	"errors"
	"strings"

	"github.com/laurel/laurel/internal/row"
)

// An element is a row in the form that Redis sorts:
//
//	escaped key, 0x00, header, value, length of the escaped score
//
// Escaping turns 0x00 and 0x01 into 0x01 0x01 and 0x01 0x02. That keeps the
// order and frees 0x00 to end the key, so what follows never affects the order,
// and an escaped bound compares with elements as the bound does with keys.
const escape = 0x01

var errDamagedElement = errors.New("an element in Redis is damaged: run laurel check --repair")

func appendEscaped[B ~[]byte | ~string](dst []byte, b B) []byte {
	for i := range len(b) {
		if c := b[i]; c <= escape {
			dst = append(dst, escape, c+1)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// bound is the argument for "up to, but without, this key".
func bound(key string) string {
	var buf [64]byte
	return string(appendEscaped(append(buf[:0], '('), key))
}

func element(r row.Row) string {
	var buf [128]byte
	e := appendEscaped(buf[:0], r.Score())
	scoreLen := len(e)
	e = append(appendEscaped(e, r.Key()[len(r.Score()):]), 0)
	e = append(append(e, r[:row.HeaderLen]...), r.Value()...)
	return string(append(e, byte(scoreLen)))
}

func scoreOf(element string) string { return element[:element[len(element)-1]] }

// parseElements returns the rows of elements that lie end to end.
func parseElements(elements string) (rows []byte, count int, err error) {
	rows = make([]byte, 0, len(elements))
	for ; len(elements) > 0; count++ {
		key, rest, _ := strings.Cut(elements, "\x00")
		if len(rest) <= row.HeaderLen {
			return nil, 0, errDamagedElement
		}
		start := len(rows)
		rows = append(rows, rest[:row.HeaderLen]...)
		for {
			i := strings.IndexByte(key, escape)
			if i < 0 || i+1 == len(key) {
				break
			}
			rows, key = append(append(rows, key[:i]...), key[i+1]-1), key[i+2:]
		}
		rows = append(rows, key...)
		valueEnd := row.HeaderLen + int(rest[2]) + int(rest[3])<<8
		if len(rest) <= valueEnd || len(rows)-start+valueEnd-row.HeaderLen != row.Size(rows[start:]) {
			return nil, 0, errDamagedElement
		}
		rows, elements = append(rows, rest[row.HeaderLen:valueEnd]...), rest[valueEnd+1:]
	}
	return rows, count, nil
}
