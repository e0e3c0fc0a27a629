package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/webhook"
)

// Anomaly is a submission that passed a board's max_jump.
type Anomaly struct {
	catalog.Owner
	// Serial is the stamp of its arrival.
	Serial    uint64         `json:"serial"`
	Reaction  board.Reaction `json:"reaction"`
	Partition string         `json:"partition,omitempty"`
	// Member is as board.Rules.Member returns it.
	Member []byte `json:"member"`
	// Update is dated, and Period is the start of the period that it went to.
	Update board.Update `json:"update"`
	Period int64        `json:"period"`
	Reason string       `json:"reason"`
	// Before is the member's row at the time, if any, and After the one that a flagged score gave them.
	Before row.Row `json:"before,omitempty"`
	After  row.Row `json:"after,omitempty"`
}

// ID names a among the anomalies of all boards.
func (a *Anomaly) ID() string { return fmt.Sprintf(idFormat, a.Incarnation, a.Serial) }

const idFormat = "%x-%x"

// In returns b pointed at a's period.
func (a *Anomaly) In(b *catalog.Board) catalog.Board {
	p, _ := b.PeriodAt(a.Period)
	return b.In(p)
}

// Report is an Anomaly as users see it, in lists, webhooks and exports.
type Report struct {
	// ID is empty for a rejected score, which is not kept.
	ID string `json:"id,omitempty"`
	webhook.Subject
	Member string `json:"member"`
	// Score and Fields are as they were submitted. Previous is the first field of the entry before that.
	Score    json.Number            `json:"score"`
	Fields   map[string]json.Number `json:"fields,omitempty"`
	Operator board.Operator         `json:"operator,omitempty"`
	Meta     json.RawMessage        `json:"meta,omitempty"`
	Previous *json.Number           `json:"previous"`
	At       time.Time              `json:"at"`
	Reason   string                 `json:"reason"`
	State    string                 `json:"state"`
}

var states = map[board.Reaction]string{board.Hold: "held", board.Flag: "flagged", board.Reject: "rejected"}

// Report describes a, which is one of b's.
func (a *Anomaly) Report(b *catalog.Board) Report {
	number := func(field int, v board.Value) json.Number { return json.Number(b.Criteria[field].Format(v)) }
	report := Report{
		Subject: webhook.Subject{Board: b.ID, Period: b.PeriodName(a.In(b).Period.ID), Partition: a.Partition},
		Member:  string(row.AppendID(nil, a.Member)), Score: number(0, a.Update.Score[0]),
		Operator: a.Update.Operator, Meta: a.Update.Meta,
		At: time.Unix(0, a.Update.At).UTC(), Reason: a.Reason, State: states[a.Reaction],
	}
	if a.Reaction != board.Reject {
		report.ID = a.ID()
	}
	if a.Before != nil {
		report.Previous = new(number(0, b.FirstValue(a.Before)))
	}
	if len(b.Fields) > 1 {
		report.Fields = map[string]json.Number{}
		for i, f := range b.Fields {
			if a.Update.Given&(1<<i) != 0 {
				report.Fields[f.Name] = number(i, a.Update.Score[i])
			}
		}
	}
	return report
}

// Announce tells webhooks and metrics of a, once the transaction has committed.
func (a *Anomaly) Announce(tx store.Tx, b *catalog.Board, now int64) {
	webhook.Emit(tx, webhook.ScoreAnomaly, b.ID, now, a.Report(b))
	jobs.Add(tx, CountJob+":"+strconv.FormatUint(a.Serial, 36), b.ID, now, a.Reaction)
}

// CountJob is the kind of job that counts an anomaly in the metrics. Being a job,
// it counts what any door has committed, and no dry run or repeated transaction.
const CountJob = "anomaly"

// Counter handles CountJob.
var Counter = jobs.Handler{Workers: 4, Run: func(ctx context.Context, a *jobs.Attempt) error {
	err := a.Update(ctx, func(tx store.Tx) error {
		a.Finish(tx)
		return nil
	})
	if err == nil {
		metrics.Anomalies.WithLabelValues(*store.FromJSON[string](a.Payload)).Inc()
	}
	return err
}}
