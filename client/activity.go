package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Calendar is the time zone in which the days of check-ins and activity begin, and its date.
type Calendar struct {
	Timezone string `json:"timezone"`
	Today    string `json:"today"`
}

// Calendar returns the server's calendar.
func (c *Client) Calendar(ctx context.Context) (Calendar, error) {
	return call[Calendar](ctx, c, request{method: http.MethodGet, path: v1("calendar")})
}

// SetTimezone changes the calendar's zone, such as Asia/Shanghai. Days that are recorded stay as they are.
func (c *Client) SetTimezone(ctx context.Context, zone string) (Calendar, error) {
	body := append(appendString([]byte(`{"timezone":`), zone), '}')
	return call[Calendar](ctx, c, request{method: http.MethodPut, path: v1("calendar"), body: body})
}

// Checkins is a player's record of daily check-ins.
type Checkins struct {
	// Added is set by [Client.CheckIn] for the first check-in of a day.
	Added bool `json:"added,omitempty"`
	Calendar
	// Days are those of one month.
	Days []string `json:"days"`
	// Streak is the run of days that ends today or yesterday.
	Streak  int `json:"streak"`
	Longest int `json:"longest"`
	Total   int `json:"total"`
}

// CheckIn checks a player in on the day of at, or today if that is zero.
// So that Added can be trusted, a request that may have arrived is not sent again.
func (c *Client) CheckIn(ctx context.Context, member string, at time.Time) (Checkins, error) {
	r := request{method: http.MethodPost, path: v1("players", member, "checkins"), repeat: ifUnheard}
	if !at.IsZero() {
		r.body = append(appendString([]byte(`{"at":`), at.UTC().Format(time.RFC3339Nano)), '}')
	}
	return call[Checkins](ctx, c, r)
}

// Checkins returns a player's record with the days of a month such as 2027-01, or of this one if that is empty.
func (c *Client) Checkins(ctx context.Context, member, month string) (Checkins, error) {
	r := request{method: http.MethodGet, path: v1("players", member, "checkins"), query: url.Values{}}
	setText(r.query, "month", month)
	return call[Checkins](ctx, c, r)
}

// Dates are a first and last day, such as 2027-01-31. In a question, To defaults to today and From to To.
type Dates struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (d Dates) request(by string, path ...string) request {
	r := request{method: http.MethodGet, path: v1(path...), query: url.Values{}}
	setText(r.query, "from", d.From)
	setText(r.query, "to", d.To)
	setText(r.query, "by", by)
	return r
}

// ActiveDays returns the days among some dates on which a player was active.
func (c *Client) ActiveDays(ctx context.Context, member string, dates Dates) ([]string, error) {
	reply, err := call[struct{ Days []string }](ctx, c, dates.request("", "players", member, "activity"))
	return reply.Days, err
}

// Actives is the exact number of distinct players who were active within some dates.
type Actives struct {
	Dates
	Active int       `json:"active"`
	Series []Actives `json:"series,omitempty"`
}

// Actives counts the players of some dates. With by set to day, week or month, it also fills Series.
func (c *Client) Actives(ctx context.Context, dates Dates, by string) (Actives, error) {
	return call[Actives](ctx, c, dates.request(by, "activity"))
}

// RetentionQuery selects cohorts, and when to look for them again.
type RetentionQuery struct {
	Dates
	// By is day (the default), week or month.
	By string
	// After lists how many such units later to look: by default 1, 7 and 30 days, or else 1, 2 and 3.
	After []int
	// Everyone makes a cohort of all who were active in a unit, not only those first seen then.
	Everyone bool
}

// Cohort is the players of one day, week or month.
type Cohort struct {
	Dates
	Players int `json:"players"`
	// Retained leaves out the units that have not begun.
	Retained []Return `json:"retained"`
}

// Return counts those of a cohort who were active in a later unit.
type Return struct {
	After  int `json:"after"`
	Active int `json:"active"`
}

// Retention returns a cohort for each whole unit that shares a day with the dates.
func (c *Client) Retention(ctx context.Context, q RetentionQuery) ([]Cohort, error) {
	r := q.request(q.By, "activity", "retention")
	after := make([]string, len(q.After))
	for i, n := range q.After {
		after[i] = strconv.Itoa(n)
	}
	setText(r.query, "after", strings.Join(after, ","))
	if q.Everyone {
		r.query.Set("cohort", "active")
	}
	reply, err := call[struct{ Cohorts []Cohort }](ctx, c, r)
	return reply.Cohorts, err
}
