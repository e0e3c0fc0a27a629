package httpapi

import (
	"time"

	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/service"
)

func describePeriod(p seasons.Status) object {
	period := object{"id": p.ID, "state": p.State, "start": bound(p.Start), "end": bound(p.End)}
	if p.ClosedAt != 0 {
		period["closed_at"], period["total"] = utc(p.ClosedAt), p.Total
	}
	return period
}

func listPeriods(r *request) error {
	return sendPage(r, "periods", describePeriod, func(cursor string, limit int) ([]seasons.Status, string, error) {
		return r.service.Periods(r.ctx, r.caller, r.board(), cursor, limit)
	})
}

func getPeriod(r *request) error {
	var at time.Time
	if text := r.query.bytes("at"); text != nil && at.UnmarshalText(text) != nil {
		return invalid("at must be %s, with + written as %%2B, not %.60q", timeForm, text)
	}
	status, err := r.service.PeriodAt(r.ctx, r.caller, r.board(), at)
	return r.sendValue(describePeriod(status), err)
}

func closePeriod(r *request) error {
	status, err := r.service.Close(r.ctx, r.caller, service.Address{Board: r.board(), Period: string(r.ids[1])})
	return r.sendValue(describePeriod(status), err)
}
