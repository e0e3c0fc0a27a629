package httpapi

import (
	"bytes"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/schedule"
)

// The shapes of body that several routes take.

// optionalObject reads a body that is empty, or an object with some of the known keys.
func (r *request) optionalObject(known []string, read func(b *body, key string)) error {
	b, err := r.readBody()
	if err != nil || len(bytes.TrimSpace(b.received)) == 0 {
		return err
	}
	b.object("the body", known, func(key string) { read(b, key) })
	return b.finish()
}

// duration returns a duration that is not below least, or otherwise for null.
func (b *body) duration(key string, least, otherwise time.Duration) time.Duration {
	text := b.unquote(key, b.raw(), "a duration such as 30s, 5m or 7d")
	if text == nil {
		return otherwise
	}
	d, err := schedule.ParseDuration(key, string(text), least)
	if err != nil {
		b.refuse("%v", err)
	}
	return d
}

// optionalDuration reads a body that is empty or has at most one duration.
func (r *request) optionalDuration(key string, least, otherwise time.Duration) (time.Duration, error) {
	d := otherwise
	err := r.optionalObject([]string{key}, func(b *body, _ string) { d = b.duration(key, least, otherwise) })
	return d, err
}

// optionalID reads a body that is empty or has at most an id, and returns that or nil.
func (r *request) optionalID() (id []byte, err error) {
	err = r.optionalObject([]string{"id"}, func(b *body, key string) { id = b.id(key) })
	if err == nil && id != nil {
		err = board.CheckID("id", id)
	}
	return id, err
}

// requiredList reads a body whose only key must be there.
func (b *body) requiredList(key string, read func()) error {
	found := false
	b.object("the body", []string{key}, func(string) {
		found = true
		read()
	})
	if !found {
		b.refuse("%s is missing: send a list under that key", key)
	}
	return b.finish()
}

// idList reads a list of ids, which is not nil even if it is empty.
func (b *body) idList(key string) [][]byte {
	ids := [][]byte{}
	b.list(key, func(int) { ids = append(ids, b.id("each of "+key)) })
	return ids
}

// readIDs reads a body whose only key is a list of ids.
func (r *request) readIDs(key string) (ids [][]byte, err error) {
	b, err := r.readBody()
	if err != nil {
		return nil, err
	}
	err = b.requiredList(key, func() { ids = b.idList(key) })
	return ids, err
}
