package resp

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/laurel/laurel/internal/sortedset"
)

// Clients match on the text of errors, so these are Redis's.
var (
	errSyntax     = refusal("ERR syntax error")
	errNotInteger = refusal("ERR value is not an integer or out of range")
	errNotFloat   = refusal("ERR value is not a valid float")
	errScoreRange = refusal("ERR min or max is not a float")
	errLexRange   = refusal("ERR min or max not valid string range item")
)

// is reports whether arg is a word, given in lower case, in any case.
func is(arg []byte, word string) bool {
	if len(arg) != len(word) {
		return false
	}
	for i, c := range arg {
		if lower(c) != word[i] {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if c-'A' <= 'Z'-'A' {
		return c + ('a' - 'A')
	}
	return c
}

// parseInt takes only the shortest spelling of a number: no plus, leading zero or negative zero.
func parseInt(text []byte) (n int64, ok bool) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	if len(digits) == 0 || len(digits) > 19 || digits[0] == '0' && len(text) > 1 {
		return 0, false
	}
	var size uint64
	for _, c := range digits {
		if c-'0' > 9 {
			return 0, false
		}
		size = size*10 + uint64(c-'0')
	}
	if negative {
		return -int64(size), size <= -math.MinInt64
	}
	return int64(size), size <= math.MaxInt64
}

func parseInts(first, second []byte) (a, b int64, err error) {
	a, okA := parseInt(first)
	b, okB := parseInt(second)
	if !okA || !okB {
		return 0, 0, errNotInteger
	}
	return a, b, nil
}

// parseFloat reads what C's strtod does, except NaN. Beyond says that the
// number was too large or small for a float, and has become infinite or zero.
func parseFloat(text []byte) (x float64, beyond, ok bool) {
	mantissa, exponent := bytes.ToLower(text), []byte("e")
	spelled := string(mantissa)
	if bytes.ContainsRune(mantissa, 'x') {
		if exponent = []byte("p"); !bytes.Contains(mantissa, exponent) {
			spelled += "p0"
		}
	}
	x, err := strconv.ParseFloat(spelled, 64)
	mantissa, _, _ = bytes.Cut(mantissa, exponent)
	beyond = errors.Is(err, strconv.ErrRange) || x == 0 && bytes.ContainsAny(mantissa, "123456789abcdef")
	return x, beyond, (err == nil || errors.Is(err, strconv.ErrRange)) && !math.IsNaN(x) && !bytes.ContainsRune(text, '_')
}

// parsePlainFloat is parseFloat for the spellings that clients use, without its allocations.
func parsePlainFloat(text []byte) (x float64, ok bool) {
	// Up to 15 digits make an exact float.
	n, digits := int64(0), 0
	for ; digits < min(len(text), 15) && text[digits]-'0' <= 9; digits++ {
		n = n*10 + int64(text[digits]-'0')
	}
	if digits == len(text) && digits > 0 {
		return float64(n), true
	}
	if bytes.IndexByte(text, '_') >= 0 {
		return 0, false
	}
	x, err := strconv.ParseFloat(string(text), 64)
	return x, err == nil && x != 0 && !math.IsNaN(x)
}

func parseScore(text []byte) (sortedset.Number, error) {
	x, ok := parsePlainFloat(text)
	if !ok {
		var beyond bool
		if x, beyond, ok = parseFloat(text); beyond || !ok {
			return sortedset.Number{}, errNotFloat
		}
	}
	return sortedset.Number{Text: text, Float: x}, nil
}

// parseScoreBound is laxer than parseScore in the ways that Redis is.
func parseScoreBound(text []byte) (b sortedset.Bound, err error) {
	if text, b.Exclusive = bytes.CutPrefix(text, []byte("(")); len(text) == 0 {
		text = []byte("0")
	}
	b.Text = bytes.TrimLeft(text, spaces)
	var ok bool
	if b.Float, ok = parsePlainFloat(b.Text); !ok {
		if b.Float, _, ok = parseFloat(b.Text); !ok {
			return b, errScoreRange
		}
	}
	return b, nil
}

func parseLexBound(text []byte) (b sortedset.Bound, err error) {
	switch {
	case string(text) == "-":
		b.Float = math.Inf(-1)
	case string(text) == "+":
		b.Float = math.Inf(1)
	case len(text) > 0 && (text[0] == '[' || text[0] == '('):
		b.Text, b.Exclusive = text[1:], text[0] == '('
	default:
		return b, errLexRange
	}
	return b, nil
}
