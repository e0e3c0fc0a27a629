package httpapi

import (
	"github.com/laurel/laurel/internal/service"
)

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
