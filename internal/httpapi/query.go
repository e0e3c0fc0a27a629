package httpapi

import (
	"bytes"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// repeatable are the parameters that may be given several times.
var repeatable = []string{"score", "and", "or"}

// query holds a request's parameters, decoded. An empty value counts as none.
type query []parameter

type parameter struct {
	name  string
	value []byte
}

// parse refuses names that are not known: a misspelt dry_run must not be a real run.
func (q *query) parse(text []byte, known []string) error {
	*q = (*q)[:0]
	for len(text) > 0 {
		var pair []byte
		if pair, text, _ = bytes.Cut(text, []byte("&")); len(pair) == 0 {
			continue
		}
		name, value, _ := bytes.Cut(pair, []byte("="))
		name, nameOK := unescape(name, true)
		value, valueOK := unescape(value, true)
		i := indexOf(known, name)
		switch {
		case !nameOK || !valueOK:
			return invalid("%.80q in the query has a %% that starts no escape: write %% as %%25", pair)
		case len(known) == 0:
			return invalid("unknown parameter %.80q: this route takes none", name)
		case i < 0:
			return invalid("unknown parameter %.80q: this route takes %s", name, strings.Join(known, ", "))
		case q.has(known[i]) && !slices.Contains(repeatable, known[i]):
			return invalid("parameter %s is given twice", name)
		}
		*q = append(*q, parameter{known[i], value})
	}
	return nil
}

func indexOf(names []string, name []byte) int {
	return slices.IndexFunc(names, func(known string) bool { return known == string(name) })
}

// unescape decodes a part of a URL. Only in a query does + stand for a space.
func unescape(text []byte, inQuery bool) (plain []byte, ok bool) {
	if bytes.IndexByte(text, '%') < 0 && (!inQuery || bytes.IndexByte(text, '+') < 0) {
		return text, true
	}
	decode := url.PathUnescape
	if inQuery {
		decode = url.QueryUnescape
	}
	decoded, err := decode(string(text))
	return []byte(decoded), err == nil
}

func (q query) has(name string) bool {
	return slices.ContainsFunc(q, func(p parameter) bool { return p.name == name })
}

// bytes returns a parameter's value, or nil.
func (q query) bytes(name string) []byte {
	for _, p := range q {
		if p.name == name && len(p.value) > 0 {
			return p.value
		}
	}
	return nil
}

func (q query) all(name string) (values [][]byte) {
	for _, p := range q {
		if p.name == name {
			values = append(values, p.value)
		}
	}
	return values
}

func (q query) integer(name string, otherwise int) (int, error) {
	if text := q.bytes(name); text != nil {
		return parseInteger(name, text)
	}
	return otherwise, nil
}

func parseInteger(name string, text []byte) (int, error) {
	n, err := strconv.Atoi(string(text))
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, invalid("%s %.40s is out of range", name, text)
	case err != nil:
		return 0, invalid("%s must be a whole number, not %.40q", name, text)
	}
	return n, nil
}

func (q query) flag(name string) (bool, error) {
	if !q.has(name) {
		return false, nil
	}
	text := q.bytes(name)
	value, err := strconv.ParseBool(string(text))
	if err != nil {
		return false, invalid("%s must be true or false, not %.40q", name, text)
	}
	return value, nil
}

// text is bytes as a string.
func (q query) text(name string) string { return string(q.bytes(name)) }
