package httpapi

import (
	"time"

	"github.com/laurel/laurel/internal/schedule"
)

// object is a reply of a route that is not busy enough to be encoded by hand.
type object = map[string]any

// with adds a key to o, unless its text is empty.
func with(o object, key, text string) object {
	if text != "" {
		o[key] = text
	}
	return o
}

func utc(nanos int64) time.Time { return time.Unix(0, nanos).UTC() }

// bound returns one end of a period, or nil if the period has none on that side.
func bound(nanos int64) any {
	if nanos == schedule.Always || nanos == schedule.Never {
		return nil
	}
	return utc(nanos)
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

func listOf[T, D any](items []T, describe func(T) D) []D {
	list := make([]D, len(items))
	for i, item := range items {
		list[i] = describe(item)
	}
	return list
}
