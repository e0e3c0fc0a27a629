// Package client talks to a Laurel leaderboard server over HTTP. It depends on
// the standard library alone.
//
// Make one [Client] with [New] and share it. [Client.Board] names a board, on
// which scores are submitted and ranks are read. Scores are [Number] values,
// which keep their exact digits. A refusal is an [*Error], and matches its
// [Code] under [errors.Is].
//
// # Retries
//
// A call that meets a network error, a 429 or a 503 is repeated with growing
// pauses; see [WithRetryFor]. A submission without an ID is given a short-lived
// one, so that a repeat neither counts twice nor overwrites a later score. A
// claim is given one too. A deletion, a snapshot and the closing of the current
// period have no such id, and are repeated only if they cannot have taken effect.
package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// DefaultURL is where a server listens unless told otherwise.
const DefaultURL = "http://127.0.0.1:7380"

// Client is safe for concurrent use.
type Client struct {
	base     string
	key      string
	http     *http.Client
	retryFor time.Duration
}

// Option adjusts a Client.
type Option func(*Client)

// WithHTTPClient sends requests through h, for custom TLS, proxies or tracing.
func WithHTTPClient(h *http.Client) Option {
	return func(c *Client) { c.http = h }
}

// WithRetryFor sets how long after its start a call may still be repeated: 15
// seconds by default and 5 minutes at most. Zero turns retries off.
func WithRetryFor(d time.Duration) Option {
	return func(c *Client) { c.retryFor = min(d, maxRetryFor) }
}

// New returns a client of the server at serverURL, such as [DefaultURL]. It
// makes no connection yet. With an empty key, only public boards can be read.
func New(serverURL, key string, options ...Option) (*Client, error) {
	u, err := url.Parse(serverURL)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.RawQuery != "" || u.Fragment != "" {
		return nil, fmt.Errorf("%q is not a server's URL: write it like %s", serverURL, DefaultURL)
	}
	c := &Client{base: strings.TrimRight(u.String(), "/"), key: key, http: sharedHTTP, retryFor: defaultRetryFor}
	for _, option := range options {
		option(c)
	}
	return c, nil
}

// sharedHTTP keeps many idle connections a host, as a game server makes many
// calls at once. It follows no redirect, which would turn a write into a GET.
var sharedHTTP = &http.Client{
	Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         dialer.DialContext,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 256,
		IdleConnTimeout:     30 * time.Second,
		TLSHandshakeTimeout: 10 * time.Second,
	},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Version returns the server's version.
func (c *Client) Version(ctx context.Context) (string, error) {
	reply, err := call[struct{ Version string }](ctx, c, request{method: http.MethodGet, path: v1("version")})
	return reply.Version, err
}

// Ready returns nil if the server takes writes and every answer is exact. It
// asks once, whatever the retry setting.
func (c *Client) Ready(ctx context.Context) error {
	return c.do(ctx, request{method: http.MethodGet, path: []string{"readyz"}, repeat: never}, discard)
}

// Report is the result of [Client.Check].
type Report struct {
	Tables int `json:"tables"`
	Rows   int `json:"rows"`
	// Faults says what is wrong, and Repaired what was wrong and is now mended.
	Faults   []string `json:"faults"`
	Repaired []string `json:"repaired"`
}

// Check has the server verify its stored structures. With repair, it also
// rebuilds those that can be derived again.
func (c *Client) Check(ctx context.Context, repair bool) (Report, error) {
	query := url.Values{"repair": {strconv.FormatBool(repair)}}
	return call[Report](ctx, c, request{method: http.MethodPost, path: v1("check"), query: query})
}
