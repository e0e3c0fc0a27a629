package httpapi

import (
	"github.com/laurel/laurel/internal/access"
)

var recentRoutes = []route{
	on("POST /v1/players/{member}/recent/{list}", access.Writer, postRecent),
	on("GET /v1/players/{member}/recent/{list}", access.Reader, getRecent),
	on("DELETE /v1/players/{member}/recent/{list}", access.Writer, deleteRecent),
}

func postRecent(r *request) error {
	var item []byte
	if err := r.optionalObject([]string{"item"}, func(b *body, key string) { item = b.id(key) }); err != nil {
		return err
	}
	items, err := r.service.PushRecent(r.ctx, r.caller, r.ids[0], string(r.ids[1]), string(item))
	return r.sendValue(object{"items": items}, err)
}

func getRecent(r *request) error {
	items, err := r.service.Recent(r.ctx, r.caller, r.ids[0], string(r.ids[1]))
	return r.sendValue(object{"items": items}, err)
}

func deleteRecent(r *request) error {
	return r.sendNothing(r.service.ClearRecent(r.ctx, r.caller, r.ids[0], string(r.ids[1])))
}
