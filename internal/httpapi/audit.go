package httpapi

import (
	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/audit"
)

var auditRoutes = []route{
	on("GET /v1/audit", access.Admin, listAudit, "actor", "action", "target", "member", "since", "limit", "cursor"),
}

func describeAct(e *audit.Entry) object {
	return with(object{"at": utc(e.At), "actor": e.Actor, "action": e.Action, "target": e.Target, "detail": e.Detail}, "member", e.Member)
}

func listAudit(r *request) (err error) {
	text := r.query.text
	filter := audit.Filter{Actor: text("actor"), Action: text("action"), Target: text("target"), Member: text("member")}
	if filter.Since, err = parseMoment("since", r.query.bytes("since")); err != nil {
		return err
	}
	return sendPage(r, "entries", describeAct, func(cursor string, limit int) ([]*audit.Entry, string, error) {
		return r.service.Audit(r.ctx, r.caller, filter, cursor, limit)
	})
}
