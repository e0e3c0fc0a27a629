package httpapi

import (
	"bytes"
	"time"

	"github.com/laurel/laurel/internal/schedule"
)

// optionalObject reads a body that is empty, or an object with some of the known keys.
func (r *request) optionalObject(known []string, read func(b *body, key string)) error {
	b, err := r.readBody()
	if err != nil || len(bytes.TrimSpace(b.received)) == 0 {
		return err
	}
	b.object("the body", known, func(key string) { read(b, key) })
	return b.finish()
}

// duration returns a duration of at least a second, or 0 for null.
func (b *body) duration(key string) time.Duration {
	text := b.unquote(key, b.raw(), "a duration such as 30s, 5m or 7d")
	if text == nil {
		return 0
	}
	d, err := schedule.ParseDuration(key, string(text), time.Second)
	if err != nil {
		b.refuse("%v", err)
	}
	return d
}
