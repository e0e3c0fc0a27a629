package httpapi

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

const (
	// anonymousBodyBytes bounds what a caller without a key can make the server hold.
	anonymousBodyBytes = 64 << 10
	// progressBytes is how much of a body earns its sender more time.
	progressBytes = 64 << 10
	// chunked is the length of a body that does not announce one.
	chunked = -1
)

// body is a request's JSON and what is decoded from it, which points into it.
type body struct {
	decoder
	received []byte

	submissions []board.Submission
	fields      []board.NamedNumber
	partition   recentString
	// faults holds, by index, why rows of a list were malformed.
	faults map[int]error
}

// Large bodies have a pool of their own, where small requests do not keep them alive.
var smallBodies, largeBodies sync.Pool

func bodyPool(size int) *sync.Pool {
	if size > keptBytes {
		return &largeBodies
	}
	return &smallBodies
}

func (b *body) release() { bodyPool(cap(b.received)).Put(b) }

// reset readies b to decode what it received.
func (b *body) reset() {
	b.start(bytes.TrimPrefix(b.received, []byte("\uFEFF")))
	b.submissions, b.fields, b.faults = b.submissions[:0], b.fields[:0], nil
}

func (r *request) bodyUnread() bool {
	length := r.http.Request.Header.ContentLength()
	return r.body == nil && (length > 0 || length == chunked)
}

// readBody returns the body, ready to decode.
func (r *request) readBody() (*body, error) {
	most, whose := limit.BodyBytes, ""
	if !r.keyed() {
		most, whose = anonymousBodyBytes, " for a caller without a key"
	}
	length := r.http.Request.Header.ContentLength()
	if length <= most {
		b, _ := bodyPool(length).Get().(*body)
		if b == nil {
			b = new(body)
		}
		var err error
		if b.received, err = r.receive(b.received[:0], most); errors.Is(err, errOverloaded) {
			r.conn.Held.Release() // what has arrived is dropped, so others need not wait while the connection lingers
			return nil, err
		} else if err != nil || len(b.received) < length {
			status, refusal := unreadable(err)
			return nil, statusError{status, refusal}
		}
		if len(b.received) <= most {
			r.body = b
			b.reset()
			return b, nil
		}
	}
	return nil, problem.New(problem.TooLarge, "the body passes the limit of %d bytes%s: send it in parts", most, whose)
}

// receive adds the body to dst, stopping once that has more than most bytes.
func (r *request) receive(dst []byte, most int) ([]byte, error) {
	// A stranger's memory is taken as bytes arrive. A key holder's is taken as it is announced, so
	// that of many large bodies some get through, and the others are refused before they cost anything.
	held := freeBodyBytes
	if length := r.http.Request.Header.ContentLength(); length > held && r.keyed() {
		if err := r.hold(length); err != nil {
			return dst, err
		}
		held, dst = length, slices.Grow(dst, length+1) // the read that finds the end needs room too
	}
	stream := r.http.RequestBodyStream()
	for credited := 0; stream != nil && len(dst) <= most; {
		if len(dst) == cap(dst) {
			dst = slices.Grow(dst, max(len(dst), 512))
		}
		n, err := stream.Read(dst[len(dst):min(cap(dst), most+1)])
		if dst = dst[:len(dst)+n]; len(dst) > held && r.hold(len(dst)) != nil {
			return dst, errOverloaded
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && len(dst)-credited >= progressBytes {
			credited = len(dst)
			err = r.http.Conn().SetReadDeadline(time.Now().Add(r.server.opts.StallTimeout))
		}
		if err != nil {
			return dst, err
		}
	}
	return dst, nil
}
