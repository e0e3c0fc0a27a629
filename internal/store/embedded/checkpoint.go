package embedded

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/cockroachdb/pebble/v2"

	"github.com/laurel/laurel/internal/frozen"
)

const (
	// minJournalBytes of journal are replayed in about a tenth of a second.
	minJournalBytes = 16 << 20
	// recordOverhead is about what Pebble adds to a record.
	recordOverhead = 32
)

// journalSize tracks the journal against the checkpoint that it continues.
type journalSize struct {
	last  uint64 // the newest commit
	bytes int64  // of the commits after the checkpoint

	checkpoint      uint64 // the newest commit that it holds, or 0 if there is none
	checkpointBytes int64
	checkpointRows  int
}

func (j *journalSize) add(record []byte) {
	j.last++
	j.bytes += int64(len(record)) + recordOverhead
}

// overgrown holds a restart, the disk in use and the cost of checkpoints all
// in proportion to the live data.
func (j *journalSize) overgrown(floor int64) bool { return j.bytes > max(floor, j.checkpointBytes/2) }

// checkpointDue reports whether a checkpoint would pay. It takes less when the
// store has nothing else to do, but a trickle of writes never rewrites a large one.
func (s *Store) checkpointDue(idle bool) bool {
	s.writer.Lock()
	defer s.writer.Unlock()
	j := &s.journal
	if j.last == j.checkpoint || s.db.fence.Err() != nil {
		return false
	}
	if idle && j.bytes > j.checkpointBytes/16 {
		return true
	}
	shrunk := s.tables.rows < j.checkpointRows/2 && (idle || j.checkpointBytes > s.opts.minJournalBytes)
	return shrunk || j.overgrown(s.opts.minJournalBytes)
}

// checkpointIfDue returns false if one failed. That loses nothing: the journal stays.
func (s *Store) checkpointIfDue(ctx context.Context, idle bool) bool {
	s.checkpointing.Lock()
	defer s.checkpointing.Unlock()
	if !s.checkpointDue(idle) {
		return true
	}
	err := s.checkpoint(ctx)
	if err == nil && idle {
		// Pebble would reclaim the trimmed journal only once more is written.
		err = s.db.Compact(s.db.fence.open, checkpointKey, keyedStart, false)
	}
	if err != nil && ctx.Err() == nil {
		s.opts.Logger.Warn("a checkpoint failed, so the journal is kept for now", "error", err)
	}
	return err == nil
}

func (s *Store) checkpoint(ctx context.Context) error {
	s.lockBoth()
	covered := s.journal
	moment := s.openSnapshot(s.tables.every())
	s.unlockBoth()

	next := journalSize{checkpoint: covered.last}
	err := s.dir.write(newCheckpointFile, func(file io.Writer) error {
		out := &reserveWriter{store: s, out: file}
		w := frozen.NewWriter(out, moment.stamp)
		err := moment.scan(func(t *heldTable) error {
			w.Announce(t.ref, t.size)
			next.checkpointRows += t.size
			return t.eachRun(ctx, func(rows []byte) error { return w.Rows(t.ref, rows) })
		})
		if err == nil {
			err = w.Finish()
		}
		next.checkpointBytes = out.written
		return err
	})
	if err = errors.Join(err, moment.Close()); err != nil {
		_ = s.dir.fs.Remove(s.dir.path(newCheckpointFile)) // else the next checkpoint or start removes it
		return err
	}
	if err := s.dir.rename(newCheckpointFile, checkpointName(next.checkpoint)); err != nil {
		return err
	}
	if err := s.adopt(next, covered); err != nil {
		return err
	}
	return s.dir.removeCheckpointsExcept(next.checkpoint)
}

// adopt makes a written checkpoint the current one and trims the journal that it covers, in one commit.
func (s *Store) adopt(next, covered journalSize) error {
	s.writer.Lock()
	defer s.writer.Unlock()
	batch := s.committer.disk
	err := errors.Join(
		batch.Set(checkpointKey, binary.BigEndian.AppendUint64(nil, next.checkpoint), nil),
		batch.DeleteRange(appendJournalKey(nil, covered.checkpoint), appendJournalKey(nil, covered.last+1), nil))
	if err == nil {
		err = s.db.commit(batch)
	}
	if err != nil {
		s.db.fence.close(err)
		return err
	}
	next.last, next.bytes = s.journal.last, s.journal.bytes-covered.bytes
	s.journal = next

	return s.renewSnapshot()
}

// renewSnapshot follows a write that readers cannot tell from none, under the
// writer lock. The published snapshot would keep what it replaced alive.
func (s *Store) renewSnapshot() error {
	var stale *pebble.Snapshot
	s.mu.Lock()
	stale, s.keyed = s.keyed, s.db.NewSnapshot()
	s.mu.Unlock()
	return stale.Close()
}

// reserveWriter stops a checkpoint before it takes the space that Pebble needs.
type reserveWriter struct {
	store   *Store
	out     io.Writer
	written int64
}

func (w *reserveWriter) Write(b []byte) (int, error) {
	if w.store.diskBelow(w.store.opts.ReserveBytes / 2) {
		return 0, errors.New("the disk is almost full")
	}
	n, err := w.out.Write(b)
	w.written += int64(n)
	return n, err
}

// readCheckpoint hands the checkpoint of a commit to read. Commit 0 has none.
func (d *directory) readCheckpoint(seq uint64, read func(r *frozen.Reader, size int64) error) error {
	if seq == 0 {
		return nil
	}
	path := d.path(checkpointName(seq))
	file, err := d.fs.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	r, err := frozen.NewReader(file)
	if err == nil {
		err = read(r, info.Size())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
