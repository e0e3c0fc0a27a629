package httpapi

import (
	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/ban"
	"github.com/laurel/laurel/internal/service"
)

var banRoutes = []route{
	on("PUT /v1/players/{member}/ban", access.Admin, putBan),
	on("GET /v1/players/{member}/ban", access.Reader, getBan),
	on("DELETE /v1/players/{member}/ban", access.Admin, deleteBan),
	on("GET /v1/bans", access.Admin, listBans, "limit", "cursor"),
}

func putBan(r *request) error {
	var terms service.BanTerms
	texts := map[string]*string{"reason": &terms.Reason, "until": &terms.Until, "duration": &terms.Duration}
	err := r.optionalObject([]string{"reason", "until", "duration"}, func(b *body, key string) { *texts[key] = string(b.text(key)) })
	if err != nil {
		return err
	}
	imposed, created, err := r.service.Ban(r.ctx, r.caller, string(r.ids[0]), terms)
	if err != nil {
		return err
	}
	return r.sendStored(describeBan(imposed), created, nil)
}

func describeBan(b *ban.Ban) object {
	described := object{"member": orNull(b.Player), "reason": b.Reason, "since": utc(b.Since), "until": nil}
	if b.Until != 0 {
		described["until"] = utc(b.Until)
	}
	return described
}

func getBan(r *request) error {
	b, err := r.service.BanOf(r.ctx, r.caller, string(r.ids[0]))
	if err != nil {
		return err
	}
	return r.sendValue(describeBan(b), nil)
}

func deleteBan(r *request) error {
	return r.sendNothing(r.service.Unban(r.ctx, r.caller, string(r.ids[0])))
}

func listBans(r *request) error {
	return sendPage(r, "bans", describeBan, func(cursor string, limit int) ([]*ban.Ban, string, error) {
		return r.service.Bans(r.ctx, r.caller, cursor, limit)
	})
}
