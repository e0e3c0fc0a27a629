package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/store"
)

// DeliverJob is the kind of job that sends one message to one hook.
const DeliverJob = "webhook"

// Deliverer handles DeliverJob. Its retries span about three days.
var Deliverer = jobs.Handler{Run: deliver, Workers: 8, Backoff: []time.Duration{
	5 * time.Second, 30 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour,
	5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}}

// A redirect would send the message to an address that no admin has set.
var client = &http.Client{
	Timeout:       15 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Subject is the table that an event is about. Each event's data starts with it.
type Subject struct {
	Board     string `json:"board"`
	Period    string `json:"period,omitempty"`
	Partition string `json:"partition,omitempty"`
}

type message struct {
	Hook string `json:"hook"`
	Body string `json:"body"`
}

// Emit queues an event for every hook that wants it.
func Emit(tx store.Tx, event, boardID string, now int64, data any) {
	for _, hook := range All(tx) {
		if hook.wants(event, boardID) {
			body := store.MustJSON(map[string]any{"type": event, "timestamp": time.Unix(0, now).UTC(), "data": data})
			id := DeliverJob + ":msg_" + strconv.FormatInt(tx.Stamp(now), 36)
			jobs.Add(tx, id, boardID, now, message{Hook: hook.ID, Body: string(body)})
		}
	}
}

func deliver(ctx context.Context, a *jobs.Attempt) error {
	m := store.FromJSON[message](a.Payload)
	var hook Hook
	err := a.Store().View(ctx, func(r store.Reader) error {
		hook, _ = Get(r, m.Hook)
		return nil
	})
	if err != nil {
		return err
	}
	if hook.URL != "" {
		send := func() error { return hook.send(ctx, strings.TrimPrefix(a.ID, DeliverJob+":"), []byte(m.Body), a.Now()) }
		if err := hanging.guard(hook.URL, send); err != nil {
			return fmt.Errorf("webhook %q: %w", hook.ID, err)
		}
	}
	return a.Update(ctx, func(tx store.Tx) error {
		a.Finish(tx)
		return nil
	})
}

func (h *Hook) send(ctx context.Context, id string, body []byte, now int64) error {
	key, err := h.key()
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	timestamp := strconv.FormatInt(now/int64(time.Second), 10)
	signature := hmac.New(sha256.New, key)
	signature.Write([]byte(id + "." + timestamp + "."))
	signature.Write(body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Laurel")
	request.Header.Set("Webhook-Id", id)
	request.Header.Set("Webhook-Timestamp", timestamp)
	request.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(signature.Sum(nil)))

	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // without the address, which may hold a token, since this is logged
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10) // so that the connection can be used again
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the receiver answered %d", response.StatusCode)
	}
	return nil
}
