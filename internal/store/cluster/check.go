package cluster

import (
	"cmp"
	"context"
	"fmt"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

const (
	verifyRows = 500

	indexMissing = "the index in Redis is missing or incomplete"
)

// Check implements store.Store. It compares each table as of its own moment,
// while reads and writes go on.
func (s *Store) Check(ctx context.Context, repair bool) (report store.Report, err error) {
	if err := s.mirror.refresh(ctx); err != nil {
		return report, s.unavailable("MySQL", err)
	}
	for listed := range allTables(s.tablePages(ctx, &err)) {
		c := checker{Store: s, ctx: ctx}
		if err = c.check(listed.Name); err == nil && c.fault != "" && repair {
			err = c.repair()
		}
		if err != nil {
			break
		}
		if c.table.ID != 0 {
			report.Count(listed.Name, c.rows)
		}
		switch fault := listed.Name.String() + ": " + c.fault; {
		case c.fault == "":
		case repair:
			report.Repaired = append(report.Repaired, fault)
		default:
			report.Faults = append(report.Faults, fault)
		}
	}
	return report, s.unavailable("The check", err)
}

// tablePages lists tables for allTables, each page as of its own moment. A failure ends the list and is put in err.
func (s *Store) tablePages(ctx context.Context, err *error) func(after uint64) []*record.Table {
	return func(after uint64) []*record.Table {
		session := s.db.Read(ctx)
		tables := session.TablesAfter(after)
		*err = session.Close()
		return tables
	}
}

// checker checks one table.
type checker struct {
	*Store
	ctx   context.Context
	table *record.Table
	rows  int
	dense bool

	fault string
	// inMySQL says that the fault is in what MySQL derives from the rows.
	inMySQL bool
}

func (c *checker) check(name store.TableID) error {
	session := c.db.Snapshot(c.ctx)
	defer session.Close()
	if c.table = session.Table(name); c.table.ID == 0 {
		return session.Err()
	}
	c.rows, c.fault = session.Audit(c.table)
	if c.inMySQL = c.fault != ""; c.inMySQL || session.Err() != nil {
		return session.Err()
	}

	state, err := c.settle()
	if err == nil && state.Mark.Seq >= c.table.Mark.Seq {
		c.dense = state.Dense
		c.fault, err = c.compare(session, state)
	} else {
		c.fault = indexMissing
	}
	if c.fault == "" || err != nil {
		return err
	}
	// A table that was emptied or reshaped meanwhile has lost its index rightly.
	now := c.db.Read(c.ctx)
	if t := now.Table(name); t.ID != c.table.ID || t.Order.ID != c.table.Order.ID || t.Order.Done != c.table.Order.Done {
		c.fault = ""
	}
	return now.Close()
}

// settle lets an index that only lags catch up, for that is no fault.
func (c *checker) settle() (state index.State, err error) {
	ref := store.TableRef{TableID: c.table.Name}
	for try := range attempts {
		if state, err = c.lanes.ask(c.key(c.table.ID), nil).wait(c.ctx); err != nil || state.Mark == c.table.Mark {
			break
		}
		if state.Mark.Seq != 0 || c.menders.busy(ref.TableID) {
			repair := c.mend(ref)
			if err = await(c.ctx, repair.done); err != nil || repair.err != nil {
				return state, cmp.Or(err, repair.err)
			}
		} else if try == 0 && c.table.Mark.Seq+recentCommits > c.mirror.newest().Seq {
			pause(c.ctx, retryPause) // another node may be about to create it
		}
	}
	return state, err
}

// recentCommits is how many commits the nodes may be ahead of their steps in Redis.
const recentCommits = 16

// compare looks up every row of the snapshot in the index, which moves on
// meanwhile: a row that differs is excused if the log has a later change to it.
// Each step also checks the index's size, so it cannot hold further rows.
func (c *checker) compare(session *truth.Session, start index.State) (fault string, err error) {
	key := c.key(c.table.ID)
	suspects := make(map[string]bool)
	var scores map[string]bool
	if start.Dense && start.Mark == c.table.Mark {
		scores = make(map[string]bool, start.Scores)
	}
	var ops []*index.Op
	verify := func() error {
		state, err := c.lanes.ask(key, ops).wait(c.ctx)
		if err != nil {
			return err
		}
		if state.Mark.Seq < c.table.Mark.Seq {
			fault = indexMissing
		}
		for _, op := range ops {
			if op.Page.Ahead == 0 && fault == "" {
				suspects[string(row.Row(op.Arg).Member())] = true
			}
		}
		ops = nil
		return nil
	}
	err = session.IndexedRows(c.table, func(rows []byte) error {
		for r := range row.All(rows) {
			if scores != nil {
				scores[string(r.Score())] = true
			}
			if ops = append(ops, &index.Op{Query: index.Query{Kind: index.Verify, Arg: string(r)}}); len(ops) == verifyRows {
				if err := verify(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil {
		err = verify()
	}
	if err == nil {
		err = c.excuse(suspects)
	}
	switch {
	case len(suspects) > 0 && fault == "":
		fault = fmt.Sprintf("%d rows in Redis differ from those in MySQL", len(suspects))
	case scores != nil && len(scores) != start.Scores:
		fault = fmt.Sprintf("Redis holds %d distinct scores and MySQL %d", start.Scores, len(scores))
	}
	return fault, err
}

func (c *checker) excuse(suspects map[string]bool) error {
	session := c.db.Read(c.ctx)
	for at, newest := c.table.Mark, session.Head().Seq; len(suspects) > 0 && at.Seq < newest; {
		changes := session.Changes(c.table.ID, at.Seq)
		if len(changes) == 0 {
			break
		}
		for _, change := range changes {
			if change.Prev != at {
				clear(suspects) // the log does not say what changed
			}
			for r := range row.All(change.Puts) {
				delete(suspects, string(r.Member()))
			}
			for _, member := range change.Removed {
				delete(suspects, member)
			}
			at = change.Mark
		}
	}
	return session.Close()
}

// repair builds a new index beside the old one. If MySQL is at fault it first
// gives up the table's ladders, which the next read or write starts again.
func (c *checker) repair() error {
	ref := store.TableRef{TableID: c.table.Name, Dense: c.dense}
	if c.inMySQL {
		err := c.amend(c.ctx, ref, func(e *truth.Edit) bool {
			e.Rederive, e.Miscount = true, c.rows-c.table.Rows
			return e.Table.ID == c.table.ID
		})
		if err != nil {
			return err
		}
	}
	m := newMending(ref)
	for built := c.inMySQL; !built; {
		var err error
		if built, err = c.rebuild(c.ctx, m, c.table, c.dense); err != nil {
			return err
		}
		if !built && !pause(c.ctx, retryPause) {
			return c.ctx.Err()
		}
	}
	return c.repairIndex(c.ctx, m)
}
