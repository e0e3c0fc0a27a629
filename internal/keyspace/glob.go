package keyspace

import "bytes"

// Match reports whether text fits a pattern as Redis reads it: byte by byte,
// with *, ?, [a-z], [^a] and \. Only the latest star is ever returned to, so
// the time is at most the product of the lengths.
func Match(pattern, text []byte) bool {
	var afterStar, fromStar []byte
	starred := false
	for len(text) > 0 {
		if len(pattern) > 0 && pattern[0] == '*' {
			pattern = pattern[1:]
			afterStar, fromStar, starred = pattern, text, true
			continue
		}
		rest, ok := matchByte(pattern, text[0])
		switch {
		case ok:
			pattern, text = rest, text[1:]
		case starred:
			fromStar = fromStar[1:]
			pattern, text = afterStar, fromStar
		default:
			return false
		}
	}
	return len(bytes.TrimLeft(pattern, "*")) == 0
}

// matchByte tries the first item of a pattern on c, and returns what follows the item.
func matchByte(pattern []byte, c byte) (rest []byte, ok bool) {
	switch {
	case len(pattern) == 0:
		return nil, false
	case pattern[0] == '[':
		return matchClass(pattern[1:], c)
	case pattern[0] == '\\' && len(pattern) > 1:
		return pattern[2:], pattern[1] == c
	}
	return pattern[1:], pattern[0] == '?' || pattern[0] == c
}

func matchClass(class []byte, c byte) (rest []byte, ok bool) {
	class, negated := bytes.CutPrefix(class, []byte("^"))
	for len(class) > 0 {
		switch {
		case class[0] == '\\' && len(class) > 1:
			class, ok = class[2:], ok || class[1] == c
		case class[0] == ']':
			return class[1:], ok != negated
		case len(class) > 2 && class[1] == '-':
			class, ok = class[3:], ok || min(class[0], class[2]) <= c && c <= max(class[0], class[2])
		default:
			class, ok = class[1:], ok || class[0] == c
		}
	}
	return nil, ok != negated
}

// literalPrefix returns what every match of a pattern starts with.
func literalPrefix(pattern []byte) string {
	if i := bytes.IndexAny(pattern, `*?[\`); i >= 0 {
		return string(pattern[:i])
	}
	return string(pattern)
}
