package webhook

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// LeaderJob is the kind of job that looks whether a table has a new leader.
const LeaderJob = "leader"

// LeaderWatcher handles LeaderJob.
var LeaderWatcher = catalog.Handler(4, compareLeader)

// The leader is compared a moment after a table starts changing, not at each
// write, so that an import or a close race sends one message and not thousands.
const leaderDelay = time.Second

type watch struct {
	catalog.Owner
	Period    schedule.Period `json:"period"`
	Partition string          `json:"partition"`
	Leader    string          `json:"leader"`
}

// WillChange is called before each change to a table.
func WillChange(tx store.Tx, b *catalog.Board, partition string, now int64) {
	if b.SortedSet || !slices.ContainsFunc(All(tx), func(h Hook) bool { return h.wants(LeaderChanged, b.ID) }) {
		return
	}
	if id := b.JobID(LeaderJob, b.Period.ID, partition); !jobs.Exists(tx, id) {
		leader, _ := leaderOf(tx, b, partition)
		jobs.Put(tx, id, b.ID, now+int64(leaderDelay), watch{b.Owner(), b.Period, partition, leader})
	}
}

// Flush announces a change of leader that is still waiting, before a sealed table is cleared.
func Flush(tx store.Tx, b *catalog.Board, partition string, now int64) {
	if job := jobs.Get(tx, b.JobID(LeaderJob, b.Period.ID, partition)); job != nil {
		store.FromJSON[watch](job.Payload).announce(tx, b, now)
		jobs.Cancel(tx, job.ID)
	}
}

func leaderOf(r store.Reader, b *catalog.Board, partition string) (id string, entry row.Row) {
	var top store.Page
	r.Table(b.Table(partition)).Read(store.Span{Limit: 1}, store.EarlierRows, &top)
	if len(top.Rows) == 0 {
		return "", nil
	}
	return string(row.AppendID(nil, row.First(top.Rows).Member())), top.Rows
}

func compareLeader(ctx context.Context, task catalog.Task, w *watch) error {
	return task.Update(ctx, func(tx store.Tx, present *catalog.Board) error {
		task.Finish(tx)
		b := present.In(w.Period)
		w.announce(tx, &b, task.Now())
		return nil
	})
}

func (w *watch) announce(tx store.Tx, b *catalog.Board, now int64) {
	leader, entry := leaderOf(tx, b, w.Partition)
	if entry == nil || leader == w.Leader {
		return
	}
	field, value := &b.Criteria[0], b.FirstValue(entry)
	var score any = field.Format(value)
	if field.Finite(value) {
		score = json.Number(field.Format(value))
	}
	Emit(tx, LeaderChanged, b.ID, now, struct {
		Subject
		Member   string `json:"member"`
		Score    any    `json:"score"`
		Previous string `json:"previous_member,omitempty"`
	}{Subject{b.ID, b.PeriodName(b.Period.ID), w.Partition}, leader, score, w.Leader})
}
