package httpapi

import (
	"encoding/json"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/schedule"
)

// consoleRoutes do for a browser what the command line does by itself.
var consoleRoutes = []route{
	on("GET /v1/boards/{board}/file", access.Reader, getFile, "format", "partition", "period", "snapshot"),
	on("POST /v1/boards/{board}/file", access.Writer, postFile,
		"map", "partition", "skip_bad", "again", "encoding", "decimal_mark", "date_order", "timezone", "repeated_hour"),
	on("GET /v1/schedule", access.Reader, getSchedule, "board", "limit", "every", "cron", "length", "start", "week_start", "day_start", "timezone"),
	unguarded("GET /v1/openapi.json", getDescriptionJSON),
}

func getSchedule(r *request) error {
	const defaultPeriods = 5
	count, err := r.query.integer("limit", defaultPeriods)
	if err != nil {
		return err
	}
	q := r.query
	periods, err := r.service.PreviewSchedule(r.ctx, r.caller, q.text("board"), schedule.Spec{
		Every: q.text("every"), Cron: q.text("cron"), Length: q.text("length"), Start: q.text("start"),
		WeekStart: q.text("week_start"), DayStart: q.text("day_start"), Timezone: q.text("timezone"),
	}, count)
	described := make([]object, len(periods))
	for i, p := range periods {
		described[i] = object{"id": p.ID, "start": bound(p.Start), "end": bound(p.End)}
	}
	return r.sendValue(object{"periods": described}, err)
}

var descriptionJSON = sync.OnceValues(func() (json.RawMessage, error) {
	text, err := description()
	if err != nil {
		return nil, err
	}
	var document object
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	return json.Marshal(document)
})

func getDescriptionJSON(r *request) error { return r.sendValue(descriptionJSON()) }
