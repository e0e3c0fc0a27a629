package httpapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
)

var statuses = map[problem.Code]int{
	problem.Invalid:         http.StatusBadRequest,
	problem.Unauthenticated: http.StatusUnauthorized,
	problem.Forbidden:       http.StatusForbidden,
	problem.Banned:          http.StatusForbidden,
	problem.NoBoard:         http.StatusNotFound,
	problem.NotRanked:       http.StatusNotFound,
	problem.NotFound:        http.StatusNotFound,
	problem.NoPeriod:        http.StatusNotFound,
	problem.NoSnapshot:      http.StatusNotFound,
	problem.PeriodClosed:    http.StatusConflict,
	problem.AlreadyClaimed:  http.StatusConflict,
	problem.Conflict:        http.StatusConflict,
	problem.NoAttempts:      http.StatusForbidden,
	problem.Anomaly:         http.StatusForbidden,
	problem.RateLimited:     http.StatusTooManyRequests,
	problem.TooLarge:        http.StatusRequestEntityTooLarge,
	problem.Unavailable:     http.StatusServiceUnavailable,
}

// statusError is a refusal for which HTTP has a closer status than that of its code.
type statusError struct {
	status int
	error
}

func (e statusError) Unwrap() error { return e.error }

func invalid(format string, args ...any) error {
	return problem.New(problem.Invalid, format, args...)
}

// reason is what a caller is told of an error.
type reason struct {
	Code   problem.Code `json:"code"`
	Detail string       `json:"detail"`
}

// explain returns the reason for err. The text of an internal error goes to the log alone.
func (r *request) explain(err error) reason {
	why, told := reasonOf(err)
	if !told && r.ctx.Err() != nil {
		return reason{problem.Unavailable, "the server is stopping: try again"}
	} else if !told {
		r.server.opts.Logger.Error("a request failed", "method", string(r.http.Method()), "path", string(r.http.URI().PathOriginal()), "error", err)
	}
	return why
}

// reasonOf also reports whether the reason tells the cause.
func reasonOf(err error) (why reason, told bool) {
	if refusal, ok := errors.AsType[*problem.Error](err); ok && refusal.Code != problem.Internal {
		return reason{refusal.Code, strings.ToValidUTF8(refusal.Detail, "?")}, true
	}
	return reason{problem.Internal, "the server failed: its log has the cause"}, false
}

func (r *request) refuse(err error) {
	why := r.explain(err)
	special, _ := errors.AsType[statusError](err)
	writeProblem(r.http, cmp.Or(special.status, statuses[why.Code], http.StatusInternalServerError), why)
	if refusal, ok := errors.AsType[*problem.Error](err); ok && refusal.RetryAfter > 0 {
		r.http.Response.Header.Set("Retry-After", strconv.Itoa(int((refusal.RetryAfter+time.Second-1)/time.Second)))
	}
}

// writeProblem replies with an RFC 9457 document.
func writeProblem(c *fasthttp.RequestCtx, status int, why reason) {
	metrics.Refusals.WithLabelValues(string(why.Code)).Inc()
	setHeaders(c, status, "application/problem+json")
	switch status {
	case http.StatusUnauthorized:
		c.Response.Header.Set("WWW-Authenticate", `Bearer realm="laurel"`)
	case http.StatusServiceUnavailable:
		c.Response.Header.Set("Retry-After", "1")
	}
	c.ResetBody()
	encoder := json.NewEncoder(c)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(struct { // strings and numbers written to memory cannot fail
		Title  string `json:"title"`
		Status int    `json:"status"`
		reason
	}{http.StatusText(status), status, why})
}

// refuseMalformed answers a request that could not be read as HTTP.
func refuseMalformed(c *fasthttp.RequestCtx, err error) {
	status, refusal := unreadable(err)
	writeProblem(c, status, reason{problem.CodeOf(refusal), refusal.Error()})
	lingerOnClose(c)
}

func unreadable(err error) (status int, refusal error) {
	if _, ok := errors.AsType[*fasthttp.ErrSmallBuffer](err); ok {
		return http.StatusRequestHeaderFieldsTooLarge, problem.New(problem.TooLarge, "the URL and headers pass the limit of %d bytes", headerBytes)
	}
	if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() {
		return http.StatusRequestTimeout, invalid("the request stalled before its end: send it again")
	}
	return http.StatusBadRequest, invalid("the request is cut short or is not HTTP/1.1: percent-encode spaces in its URL, and use https:// only if the server or a proxy has TLS")
}
