package httpapi

import (
	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/draw"
)

var drawRoutes = []route{
	on("PUT /v1/draws/{draw}", access.Writer, putDraw),
	on("GET /v1/draws/{draw}", access.Reader, getDraw),
}

var drawKeys = []string{"count", "segment", "board", "top", "partition", "period", "snapshot"}

func putDraw(r *request) error {
	var t draw.Terms
	ids := map[string]*string{"segment": &t.Segment, "board": &t.Board, "partition": &t.Partition, "period": &t.Period, "snapshot": &t.Snapshot}
	err := r.optionalObject(drawKeys, func(b *body, key string) {
		switch key {
		case "count":
			t.Count = b.integer(key)
		case "top":
			t.Top = b.integer(key)
		default:
			*ids[key] = string(b.id(key))
		}
	})
	if err != nil {
		return err
	}
	return r.sendStored(r.service.MakeDraw(r.ctx, r.caller, string(r.ids[0]), t))
}

func getDraw(r *request) error {
	return r.sendValue(r.service.Draw(r.ctx, r.caller, string(r.ids[0])))
}
