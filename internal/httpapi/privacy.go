package httpapi

import (
	"encoding/json"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/group"
	"github.com/laurel/laurel/internal/history"
	"github.com/laurel/laurel/internal/privacy"
	"github.com/laurel/laurel/internal/schedule"
)

var privacyRoutes = []route{
	on("GET /v1/players/{member}/export", access.Admin, getPlayerExport),
	on("DELETE /v1/players/{member}", access.Admin, deletePlayer),
}

func deletePlayer(r *request) error {
	return r.sendNothing(r.service.ErasePlayer(r.ctx, r.caller, string(r.ids[0])))
}

func getPlayerExport(r *request) error {
	d, err := r.service.ExportPlayer(r.ctx, r.caller, string(r.ids[0]))
	if err != nil {
		return err
	}
	reply := object{
		"member": string(r.ids[0]), "profile": d.Profile, "ban": nil,
		"boards": listOf(d.Boards, describeOnBoard), "rewards": listOf(d.Rewards, describeReward),
		"groups": listOf(d.Groups, describeStint), "audit": listOf(d.Audit, describeAct),
		"friends": orEmpty(d.Friends.Friends), "listed_by": d.Friends.ListedBy, "segments": orEmpty(d.Segments),
		"draws_won": orEmpty(d.DrawsWon), "checkins": orEmpty(d.Checkins), "active_days": orEmpty(d.ActiveDays),
		"recent": d.Recent, "recent_events": d.RecentEvents, "partitions": listOf(d.OwnTables, describeOwnTable),
	}
	if d.Ban != nil {
		reply["ban"] = describeBan(d.Ban)
	}
	return r.sendValue(reply, nil)
}

func describeOnBoard(b *privacy.OnBoard) object {
	on := with(object{"board": b.ID, "entries": json.RawMessage(appendList(nil, "", b.Standings, appendStanding))}, "division", b.Division)
	for key, scores := range map[string][]*history.Submission{"submissions": b.Submissions, "contributions": b.Contributions, "hidden": b.Hidden} {
		if len(scores) > 0 {
			on[key] = json.RawMessage(appendList(nil, "", scores, func(dst []byte, s *history.Submission) []byte {
				return appendSubmission(dst, b.Rules.Criteria, s)
			}))
		}
	}
	if b.Guard != nil {
		on["guard"] = b.Guard
	}
	return on
}

func describeOwnTable(t *privacy.OwnTable) object {
	return object{"board": t.Board, "entries": json.RawMessage(appendEntries(nil, &t.Listing))}
}

func describeStint(s group.Stint) object {
	stint := object{"group": s.Group, "since": utc(s.Since), "until": nil}
	if s.Until != schedule.Never {
		stint["until"] = utc(s.Until)
	}
	return stint
}
