package truth

import (
	"math/rand/v2"
	"slices"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/staging"
)

// Edit is what a commit does to one table.
type Edit struct {
	staging.TableChange
	// Table is the table as of the commit before.
	Table *record.Table
	// Reshape asks for a long step towards the layout that Ref's hints call for.
	Reshape bool
	// Rederive gives up the ladders and the index, and Miscount is added to the row count.
	Rederive bool
	Miscount int
	// Realign has the table's record quote no key of a row that is gone.
	Realign bool
}

// Outcome is what follows from a commit for the caches and the index.
type Outcome struct {
	Commit *record.Commit
	// Changes[i] belongs to edit i and to Commit.Tables[i]. It is nil if that table is now empty.
	Changes []*record.Change
	// Garbage says that the commit left something to reclaim.
	Garbage bool
}

// committer builds one commit in a session that holds the write lock.
type committer struct {
	*Session
	head    record.Head
	garbage []garbage
}

// Commit writes the edits and the rest of c on top of head. After an error the
// commit may still have happened, which the log's mark for it will tell.
func (s *Session) Commit(head record.Head, edits []Edit, c *staging.Commit) (Outcome, error) {
	w := committer{Session: s, head: head}
	w.head.Mark, w.head.Stamp = record.Mark{Seq: head.Seq + 1, Token: rand.Uint64() | 1}, c.Stamp
	summary := &record.Commit{Prev: head.Mark, DroppedBoards: slices.Clone(c.DroppedBoards)}
	summary.Tables = w.writeRows(edits)

	changes := make([]*record.Change, len(edits))
	var log []logRecord
	for i, t := range summary.Tables {
		if t.ID != 0 {
			changes[i] = w.tier(t, &edits[i])
			log = append(log, logRecord{t.ID, changes[i].Append(nil)})
		}
	}
	w.writeTables(summary.Tables)
	summary.Pairs = w.writePairs(c.Pairs)
	for _, r := range c.Discards {
		w.garbage = append(w.garbage, garbage{kind: deadKeys, low: r.From, high: r.To})
	}
	for _, board := range c.DroppedBoards {
		w.garbage = append(w.garbage, garbage{kind: deadBoard, owner: board})
	}
	s.writeGarbage(w.garbage)

	summary.Head = w.head
	s.writeLog(w.head.Seq, append(log, logRecord{summaries, summary.Append(nil)}))
	return Outcome{Commit: summary, Changes: changes, Garbage: len(w.garbage) > 0}, s.commit()
}

// Sync makes all earlier commits durable, and releases the write lock. InnoDB
// can show a commit before it is on disk, and syncs only for one that wrote.
func (s *Session) Sync() {
	s.exec(`INSERT INTO laurel_lock VALUES (2, 0)`)
	s.exec(`DELETE FROM laurel_lock WHERE id = 2`)
	s.fail(s.commit())
}

func (w *committer) newID() uint64 {
	w.head.LastID++
	return w.head.LastID
}

// writeRows returns the tables with their new ids and row counts.
func (w *committer) writeRows(edits []Edit) []*record.Table {
	tables := make([]*record.Table, len(edits))
	var entries []entry
	for i, e := range edits {
		t := *e.Table
		if e.Cleared {
			t.Rows = 0
		}
		t.Rows += e.Miscount
		for _, c := range e.Rows {
			t.Rows += count(c.New != nil) - count(c.Old != nil)
		}
		if e.Cleared || t.Rows == 0 {
			w.garbage = appendRemains(w.garbage, &t)
			t = record.Table{Name: t.Name, Rows: t.Rows}
		}
		if tables[i] = &t; t.Rows == 0 {
			continue
		}
		if t.ID == 0 {
			t.ID = w.newID()
		}
		entries = slices.Grow(entries, len(e.Rows))
		for _, c := range e.Rows {
			entries = append(entries, entry{address{t.ID, storedMember(c.Member)}, c.New})
		}
	}
	w.writeEntries(`laurel_rows`, entries)
	return tables
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (w *committer) writeTables(tables []*record.Table) {
	var kept, emptied []*record.Table
	for _, t := range tables {
		if t.ID == 0 {
			emptied = append(emptied, t)
		} else {
			kept = append(kept, t)
		}
	}
	w.each(nil, `DELETE FROM laurel_tables WHERE `, ` OR `, ``, len(emptied), func(i int) { w.addName(emptied[i].Name) })
	w.each(nil, `INSERT INTO laurel_tables VALUES `, `,`, ` ON DUPLICATE KEY UPDATE id=VALUES(id), data=VALUES(data)`, len(kept), func(i int) {
		t := kept[i]
		w.add(`(?,?,?,?,?)`, t.Name.Board, []byte(t.Name.Period), []byte(t.Name.Partition), t.ID, t.Append(nil))
	})
}

// writePairs returns copies of the pairs that are resident.
func (w *committer) writePairs(pairs []store.Pair) (resident []store.Pair) {
	var put, deleted []store.Pair
	for _, p := range pairs {
		if p.Value == nil {
			deleted = append(deleted, p)
		} else {
			put = append(put, p)
		}
		if p.Key.Space().Resident() {
			resident = append(resident, store.Pair{Key: slices.Clone(p.Key), Value: slices.Clone(p.Value)})
		}
	}
	w.each(nil, `DELETE FROM laurel_state WHERE k IN (`, `,`, `)`, len(deleted), func(i int) { w.add(`?`, []byte(deleted[i].Key)) })
	w.each(nil, `INSERT INTO laurel_state VALUES `, `,`, ` ON DUPLICATE KEY UPDATE v=VALUES(v)`, len(put), func(i int) {
		w.add(`(?,?)`, []byte(put[i].Key), put[i].Value)
	})
	return resident
}
