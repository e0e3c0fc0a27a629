package httpapi

import (
	"bytes"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/activity"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/checkin"
	"github.com/laurel/laurel/internal/service"
)

var activityRoutes = []route{
	on("POST /v1/players/{member}/checkins", access.Writer, postCheckin),
	on("GET /v1/players/{member}/checkins", access.Reader, getCheckins, "month"),
	on("GET /v1/players/{member}/activity", access.Reader, getActiveDays, "from", "to"),
	on("GET /v1/activity", access.Reader, getActives, "from", "to", "by"),
	on("GET /v1/activity/retention", access.Reader, getRetention, "from", "to", "by", "after", "cohort"),
	on("GET /v1/calendar", access.Reader, getCalendar),
	on("PUT /v1/calendar", access.Admin, putCalendar),
}

func postCheckin(r *request) error {
	var at *time.Time
	err := r.optionalObject([]string{"at"}, func(b *body, _ string) {
		var dated board.Submission
		if b.time(&dated); dated.Dated {
			at = &dated.At
		}
	})
	if err != nil {
		return err
	}
	var reply struct {
		Added bool `json:"added"`
		checkin.Calendar
	}
	reply.Calendar, reply.Added, err = r.service.CheckIn(r.ctx, r.caller, r.ids[0], at)
	return r.sendValue(reply, err)
}

func getCheckins(r *request) error {
	return r.sendValue(r.service.Checkins(r.ctx, r.caller, r.ids[0], r.query.text("month")))
}

func (r *request) dates() service.Dates {
	return service.Dates{From: r.query.text("from"), To: r.query.text("to")}
}

func getActiveDays(r *request) error {
	asked, days, err := r.service.ActiveDays(r.ctx, r.caller, r.ids[0], r.dates())
	return r.sendValue(object{"from": asked.From, "to": asked.To, "active": len(days) > 0, "days": days}, err)
}

func getActives(r *request) (err error) {
	var reply struct {
		activity.Count
		Series []activity.Count `json:"series,omitempty"`
	}
	reply.Count, reply.Series, err = r.service.Actives(r.ctx, r.caller, r.dates(), activity.Unit(r.query.bytes("by")))
	return r.sendValue(reply, err)
}

func getRetention(r *request) error {
	cohort := r.query.text("cohort")
	if cohort != "" && cohort != "new" && cohort != "active" {
		return invalid("cohort is %.40q: use new or active", cohort)
	}
	study := activity.Study{By: activity.Unit(r.query.bytes("by")), Everyone: cohort == "active"}
	for text := range bytes.FieldsFuncSeq(r.query.bytes("after"), func(c rune) bool { return c == ',' }) {
		after, err := parseInteger("each of after", text)
		if err != nil {
			return err
		}
		study.After = append(study.After, after)
	}
	cohorts, err := r.service.Retention(r.ctx, r.caller, r.dates(), study)
	return r.sendValue(object{"cohorts": cohorts}, err)
}

func getCalendar(r *request) error { return r.sendValue(r.service.Calendar(r.ctx, r.caller)) }

func putCalendar(r *request) error {
	var zone []byte
	if err := r.optionalObject([]string{"timezone"}, func(b *body, key string) { zone = b.text(key) }); err != nil {
		return err
	}
	return r.sendValue(r.service.SetTimezone(r.ctx, r.caller, string(zone)))
}
