// Package problem defines the errors that users see. Each has a stable code,
// which a door maps to its own protocol, and a detail that names the remedy.
package problem

import (
	"errors"
	"fmt"
	"time"
)

// Code is the stable name of a kind of refusal.
type Code string

// The codes in use. Internal covers every error that is not an *Error.
const (
	Invalid         Code = "invalid"
	Unauthenticated Code = "unauthenticated"
	Forbidden       Code = "forbidden"
	Banned          Code = "banned"
	NoBoard         Code = "no_board"
	NotRanked       Code = "not_ranked"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	NoPeriod        Code = "no_period"
	NoSnapshot      Code = "no_snapshot"
	PeriodClosed    Code = "period_closed"
	AlreadyClaimed  Code = "already_claimed"
	NoAttempts      Code = "no_attempts"
	Anomaly         Code = "anomaly"
	RateLimited     Code = "rate_limited"
	TooLarge        Code = "too_large"
	Unavailable     Code = "unavailable"
	Internal        Code = "internal"
)

// Error is a refusal whose text is fit to show to the caller.
type Error struct {
	Code   Code
	Detail string
	// RetryAfter, if it is set, is how long the caller must wait.
	RetryAfter time.Duration
}

// ErrBadCursor refuses the cursor of a list that is paged forwards only.
var ErrBadCursor = New(Invalid, "cursor is not one that this server gave: pass next as it came")

// New returns a refusal with a formatted detail.
func New(code Code, format string, args ...any) error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Detail }

// CodeOf returns the code of the refusal in err's chain, or Internal.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return Internal
}
