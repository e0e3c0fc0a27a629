package formula

import (
	"encoding/json"
	"strings"

	"github.com/zeebo/xxh3"
)

// Parts steps through a JSON object or array whose grammar has been checked.
// It checks nothing again and copies nothing, which is what lets a formula look
// a key up in the text itself.
type Parts struct {
	json string
	at   int
}

// PartsOf starts before the first part of json, which starts with its bracket.
func PartsOf(json string) Parts { return Parts{json: json, at: 1} }

// Next returns the next value as it is written, with its key if it has one. The value is empty at the end.
func (p *Parts) Next() (key, value string) {
	if value = p.token(); value != "" && p.json[0] == '{' {
		return Unquote(value), p.token()
	}
	return "", value
}

// between marks the bytes that lie between keys and values.
var between = [256]bool{' ': true, '\t': true, '\n': true, '\r': true, ',': true, ':': true}

func (p *Parts) token() string {
	s, i := p.json, p.at
	for between[s[i]] {
		i++
	}
	start := i
	switch s[i] {
	case '"':
		i = stringEnd(s, i)
	case '{', '[':
		i = nestedEnd(s, i)
	default:
		for !between[s[i]] && s[i] != '}' && s[i] != ']' {
			i++
		}
	}
	p.at = i
	return s[start:i]
}

func stringEnd(s string, i int) int {
	for i++; s[i] != '"'; i++ {
		if s[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func nestedEnd(s string, i int) int {
	for depth := 0; ; i++ {
		switch s[i] {
		case '"':
			i = stringEnd(s, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
}

// Unquote returns the text of a well-formed JSON string.
func Unquote(quoted string) string {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var s string
	_ = json.Unmarshal([]byte(quoted), &s) // it is well formed
	return s
}

func (e *Env) fromJSON(raw string) Value {
	switch raw[0] {
	case 'n':
		return null
	case 't', 'f':
		return boolean(raw[0] == 't')
	case '"':
		return text(Unquote(raw))
	case '[':
		return Value{kind: List, text: raw}
	case '{':
		return Value{kind: Object, text: raw}
	}
	return e.parseNumber(raw)
}

// Fingerprint hashes well-formed JSON, however it is spaced and escaped, its
// keys ordered and its decimals padded.
func Fingerprint(raw string, seed uint64) uint64 {
	seed = seed*31 + uint64(raw[0])
	switch raw[0] {
	case '"':
		raw = Unquote(raw)
	case '[', '{':
		sum := seed
		parts := PartsOf(raw)
		for key, value := parts.Next(); value != ""; key, value = parts.Next() {
			if raw[0] == '[' {
				seed++
			}
			sum += Fingerprint(value, xxh3.HashStringSeed(key, seed))
		}
		return sum
	default:
		if raw[len(raw)-1] == '0' && strings.IndexByte(raw, '.') > 0 && !strings.ContainsAny(raw, "eE") {
			raw = strings.TrimSuffix(strings.TrimRight(raw, "0"), ".")
		}
	}
	return xxh3.HashStringSeed(raw, seed)
}
