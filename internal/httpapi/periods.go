package httpapi

import (
	"time"

	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/service"
)

func utc(nanos int64) time.Time { return time.Unix(0, nanos).UTC() }

// bound returns one end of a period, or nil if the period has none on that side.
func bound(nanos int64) any {
	if nanos == schedule.Always || nanos == schedule.Never {
		return nil
	}
	return utc(nanos)
}

// with adds a key to o, unless its text is empty.
func with(o object, key, text string) object {
	if text != "" {
		o[key] = text
	}
	return o
}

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

func closePartition(r *request) error {
	at := r.partitionAddress()
	status, err := r.service.Close(r.ctx, r.caller, at)
	partition := describePartition(service.Partition{ID: at.Partition, Total: status.Total, Closed: true})
	if status.State == seasons.Review {
		partition["state"], partition["closed"] = status.State, false
	}
	return r.sendValue(with(partition, "period", status.ID), err)
}

func describeSnapshot(s service.Snapshot) object {
	return with(object{"id": s.ID, "taken_at": utc(s.TakenAt), "total": s.Total}, "period", s.Period)
}

func listSnapshots(r *request) error {
	return sendPage(r, "snapshots", describeSnapshot, func(cursor string, limit int) ([]service.Snapshot, string, error) {
		return r.service.Snapshots(r.ctx, r.caller, r.board(), cursor, limit)
	})
}

func postSnapshot(r *request) error {
	id, err := r.optionalID()
	if err != nil {
		return err
	}
	snapshot, err := r.service.TakeSnapshot(r.ctx, r.caller, r.board(), string(id))
	return r.sendStored(describeSnapshot(snapshot), true, err)
}

func deleteSnapshot(r *request) error {
	return r.sendNothing(r.service.DeleteSnapshot(r.ctx, r.caller, r.board(), string(r.ids[1])))
}
