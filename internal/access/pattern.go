package access

import "strings"

// matches reports whether id fits a pattern, in which * stands for any text.
func matches(pattern, id string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	if !starred {
		return id == head
	}
	id, ok := strings.CutPrefix(id, head)
	for ok {
		var part string
		if part, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(id, part)
		}
		_, id, ok = strings.Cut(id, part)
	}
	return false
}
