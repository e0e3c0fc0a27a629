package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	defaultRetryFor = 15 * time.Second
	// maxRetryFor is half the time for which a server keeps an ephemeral id.
	maxRetryFor = 5 * time.Minute
	firstPause  = 50 * time.Millisecond
	maxPause    = 2 * time.Second
)

var dialer = net.Dialer{Timeout: 10 * time.Second}

// repeat says when a request may be sent again.
type repeat uint8

const (
	always    repeat = iota // a second delivery changes nothing
	ifUnheard               // only if the first cannot have taken effect
	never
)

type request struct {
	method string
	path   []string // segments, not yet escaped
	query  url.Values
	body   []byte
	repeat repeat
}

func v1(segments ...string) []string { return append([]string{"v1"}, segments...) }

// call sends a request and decodes its reply.
func call[T any](ctx context.Context, c *Client, r request) (T, error) {
	var value T
	err := c.do(ctx, r, func(reply *http.Response) error { return decode(reply, &value) })
	return value, err
}

// open sends a request and returns its reply's body, which the caller closes.
func (c *Client) open(ctx context.Context, r request) (body io.ReadCloser, err error) {
	err = c.do(ctx, r, func(reply *http.Response) error {
		body, reply.Body = reply.Body, http.NoBody
		return nil
	})
	return body, err
}

func decode(reply *http.Response, value any) error {
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		return networkError{fmt.Errorf("reading the reply: %w", err)}
	}
	if err := json.Unmarshal(body, value); err != nil {
		return fmt.Errorf("the reply from %s is not a Laurel server's: %w", reply.Request.URL.Host, err)
	}
	return nil
}

// discard reads a reply to its end, which frees the connection for reuse.
func discard(reply *http.Response) error {
	_, _ = io.Copy(io.Discard, reply.Body) // the status has said it all
	return nil
}

// networkError marks a failure that may pass. The request may have taken effect.
type networkError struct{ error }

func (e networkError) Unwrap() error { return e.error }

// do sends a request until it succeeds or may not be repeated, and gives the
// successful reply to read.
func (c *Client) do(ctx context.Context, r request, read func(*http.Response) error) error {
	target, err := c.target(r)
	if err != nil {
		return err
	}
	start := time.Now()
	for pause := firstPause; ; pause = min(2*pause, maxPause) {
		err := c.attempt(ctx, r, target, read)
		if err == nil || ctx.Err() != nil || !r.repeat.after(err) {
			return err
		}
		wait := pause/2 + rand.N(pause/2)
		if refusal, ok := errors.AsType[*Error](err); ok {
			wait += refusal.RetryAfter
		}
		if time.Since(start)+wait >= c.retryFor {
			return err
		}
		if !sleep(ctx, wait) {
			return fmt.Errorf("%w while waiting to retry after: %w", ctx.Err(), err)
		}
		// A suspended process can wake when the server has forgotten the request's id. Only the wall clock shows that.
		if time.Since(start.Round(0)) > maxRetryFor {
			return err
		}
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (c *Client) target(r request) (string, error) {
	var target strings.Builder
	target.WriteString(c.base)
	for _, segment := range r.path {
		// These would address another route.
		if segment == "" || segment == "." || segment == ".." {
			return "", invalid("%q cannot be an id: use 1 to 255 bytes of text other than . and ..", segment)
		}
		target.WriteString("/" + url.PathEscape(segment))
	}
	if len(r.query) > 0 {
		target.WriteString("?" + r.query.Encode())
	}
	return target.String(), nil
}

func (c *Client) attempt(ctx context.Context, r request, target string, read func(*http.Response) error) error {
	req, err := http.NewRequestWithContext(ctx, r.method, target, bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	if c.key != "" {
		req.Header.Set("Authorization", "Bearer "+c.key)
	}
	if r.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	reply, err := c.http.Do(req)
	if err != nil {
		return networkError{err}
	}
	defer func() { _ = reply.Body.Close() }() // late, as read may take the body over
	if reply.StatusCode/100 != 2 {
		return refusalOf(reply)
	}
	return read(reply)
}

// after reports whether a request that failed with err may be sent again.
func (r repeat) after(err error) bool {
	if r == never {
		return false
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		switch refusal.Status {
		case http.StatusTooManyRequests:
			return true
		case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
			return r == always
		}
		return false
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return true
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, network := errors.AsType[networkError](err)
	return network && !untrusted && r == always
}
