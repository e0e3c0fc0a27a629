package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"net/http"
	"time"
)

// silence is three of the server's heartbeats. After it, a connection counts as lost.
const silence = 45 * time.Second

// Watch selects what [Board.Watch] follows. The zero Watch is the top 10.
type Watch struct {
	// Limit is at most 100.
	Limit int
	// Member is whose entry to follow as well.
	Member string
}

// View is the newest state of what is watched.
type View struct {
	Top Page `json:"top"`
	// Member is nil if none is followed, or while the member has no entry.
	Member *Entry `json:"member,omitempty"`
}

// Watch yields the present state, and a new one whenever it changes, until ctx
// ends. A slow caller may miss states in between, but not the last.
//
// A lost connection is made again, for as long as [WithRetryFor] allows each
// time, and starts with the present state. An error is the last thing yielded.
func (b Board) Watch(ctx context.Context, w Watch) iter.Seq2[View, error] {
	r := b.entriesRequest(http.MethodGet, "stream")
	setInt(r.query, "limit", w.Limit)
	setText(r.query, "member", w.Member)
	return func(yield func(View, error) bool) {
		for {
			body, err := b.client.open(ctx, r)
			if err == nil {
				if err = readViews(body, w.Member != "", yield); err == nil {
					return
				}
				_, lost := errors.AsType[networkError](err)
				// The pause is random, so that the viewers of a server that stops do not all return at once.
				if (lost || errors.Is(err, ErrUnavailable)) && b.client.retryFor > 0 && sleep(ctx, firstPause+rand.N(time.Second/2)) {
					continue
				}
			}
			yield(View{}, cmp.Or(ctx.Err(), err))
			return
		}
	}
}

// readViews reads and closes one stream. It returns nil only if yield wants no more.
func readViews(body io.ReadCloser, awaitMember bool, yield func(View, error) bool) error {
	defer body.Close()
	watchdog := time.AfterFunc(silence, func() { _ = body.Close() }) // the read then fails
	defer watchdog.Stop()

	var view View
	var event string
	for lines := bufio.NewReader(body); ; {
		watchdog.Reset(silence)
		line, err := lines.ReadBytes('\n')
		if watchdog.Stop(); err != nil {
			return networkError{fmt.Errorf("the stream broke off: %w", err)}
		}
		switch field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(": ")); string(field) {
		case "event":
			event = string(value)
		case "data":
			if err := view.apply(event, value); err != nil {
				return err
			}
			// The first top is followed at once by the first member.
			if awaitMember = awaitMember && event != "member"; !awaitMember && !yield(view, nil) {
				return nil
			}
		}
	}
}

// apply decodes into new memory, since the caller may have kept the last view.
func (v *View) apply(event string, data []byte) error {
	switch event {
	case "top":
		v.Top = Page{}
		return json.Unmarshal(data, &v.Top)
	case "member":
		v.Member = nil
		return json.Unmarshal(data, &v.Member)
	case "end":
		refusal := new(Error)
		return cmp.Or[error](json.Unmarshal(data, refusal), refusal)
	}
	return nil
}
