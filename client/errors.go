package client

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// Code is the stable name of a kind of refusal. Test for one with [errors.Is].
type Code string

// The codes that a server sends.
const (
	ErrInvalid         Code = "invalid"
	ErrUnauthenticated Code = "unauthenticated"
	ErrForbidden       Code = "forbidden"
	ErrBanned          Code = "banned"
	ErrNoBoard         Code = "no_board"
	ErrNotRanked       Code = "not_ranked"
	ErrNotFound        Code = "not_found"
	ErrNoPeriod        Code = "no_period"
	ErrNoSnapshot      Code = "no_snapshot"
	ErrPeriodClosed    Code = "period_closed"
	ErrAlreadyClaimed  Code = "already_claimed"
	ErrConflict        Code = "conflict"
	ErrTooLarge        Code = "too_large"
	ErrRateLimited     Code = "rate_limited"
	ErrUnavailable     Code = "unavailable"
	ErrInternal        Code = "internal"
)

func (c Code) Error() string { return string(c) }

// Error is a refusal.
type Error struct {
	// Code is empty if the reply came from something else, such as a proxy.
	Code Code `json:"code"`
	// Detail names the cause and the remedy.
	Detail string `json:"detail"`
	// Status is the HTTP status of the refusal, where there is one.
	Status int `json:"status,omitempty"`
	// RetryAfter is how long the server asked the caller to wait, if it did.
	RetryAfter time.Duration `json:"-"`
}

func (e *Error) Error() string { return e.Detail }

// Is reports whether target is the refusal's code.
func (e *Error) Is(target error) bool { return target == error(e.Code) }

func invalid(format string, args ...any) error {
	return &Error{Code: ErrInvalid, Detail: fmt.Sprintf(format, args...)}
}

const maxProblemBytes = 64 << 10

func refusalOf(reply *http.Response) *Error {
	refusal := new(Error)
	if json.NewDecoder(io.LimitReader(reply.Body, maxProblemBytes)).Decode(refusal) != nil || refusal.Detail == "" {
		refusal = &Error{Detail: fmt.Sprintf("%s answered %s", reply.Request.URL.Host, reply.Status)}
	}
	refusal.Status = reply.StatusCode

	after := reply.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
		refusal.RetryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(after); err == nil {
		refusal.RetryAfter = max(0, time.Until(at))
	}
	return refusal
}
