package board

import (
	"unicode"
	"unicode/utf8"

	"github.com/laurel/laurel/internal/limit"
)

// CheckID verifies the id of a board, member, partition or request; what names it in the error.
func CheckID[T string | []byte](what string, id T) error {
	switch {
	case len(id) == 0:
		return invalid("%s is missing or empty", what)
	case len(id) > limit.IDBytes:
		return invalid("%s has %d bytes: the limit is %d", what, len(id), limit.IDBytes)
	case id[0] == '.' && (len(id) == 1 || len(id) == 2 && id[1] == '.'):
		return invalid("%s cannot be %q, which URLs treat as a directory", what, string(id))
	}
	for i := range len(id) {
		if id[i]-' ' > '~'-' ' {
			return checkText(what, string(id))
		}
	}
	return nil
}

func checkText(what, id string) error {
	if !utf8.ValidString(id) {
		return invalid("%s %q is not UTF-8", what, id)
	}
	for _, c := range id {
		if unicode.IsControl(c) {
			return invalid("%s %q holds the control character %U", what, id, c)
		}
	}
	return nil
}
