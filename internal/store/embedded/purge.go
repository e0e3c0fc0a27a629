package embedded

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2"

	"github.com/laurel/laurel/internal/store"
)

// purgedRanges leave out request ids, which are hashes and may be most of the database.
var purgedRanges = []pebble.KeyRange{
	{Start: checkpointKey, End: store.Requests.Key()},
	{Start: store.Requests.Key().PrefixEnd(), End: []byte{0xFF}},
}

// Purge implements store.Store. Deleted bytes linger in the checkpoint and the
// journal, in sstables, in the manifest, which quotes the first and last key of
// every sstable that it has known, and in the logs that Pebble keeps for reuse.
func (s *Store) Purge(ctx context.Context) error {
	s.checkpointing.Lock()
	defer s.checkpointing.Unlock()
	if err := s.Ready(ctx); err != nil {
		return err
	}
	// Pebble's flushes and compactions never end once the fence has closed.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.db.fence.open, cancel)()
	s.db.fence.freshLogs.Store(true)
	defer s.db.fence.freshLogs.Store(false)

	for _, step := range []func(context.Context) error{s.coverJournal, s.rewriteSSTables, s.replaceLogs} {
		if err := errors.Join(step(ctx), s.writable()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) coverJournal(ctx context.Context) error {
	s.writer.Lock()
	covered := s.journal.last == s.journal.checkpoint
	s.writer.Unlock()
	if covered {
		return nil
	}
	return s.checkpoint(ctx)
}

// rewriteSSTables compacts until the last level has no deletion or old value left.
// A compaction merely moves a file that overlaps no other, so those get a write to meet.
func (s *Store) rewriteSSTables(ctx context.Context) error {
	// Past this, what remains comes from the writes that go on meanwhile.
	const rounds = 4
	err := s.flush(ctx)
	for ranges, round := purgedRanges, 0; len(ranges) > 0 && round < rounds && err == nil; round++ {
		for _, r := range ranges {
			if err := s.db.Compact(ctx, r.Start, r.End, true); err != nil {
				return err
			}
		}
		if round < rounds-1 {
			ranges, err = s.touchStaleSSTables()
		}
	}
	return err
}

func (s *Store) touchStaleSSTables() (touched []pebble.KeyRange, err error) {
	levels, err := s.db.SSTables(pebble.WithProperties())
	if err != nil {
		return nil, err
	}
	for _, table := range levels[len(levels)-1] {
		first, last, p := store.Key(table.Smallest.UserKey), store.Key(table.Largest.UserKey), table.Properties
		hashes := first.Space() == store.Requests && last.Space() == store.Requests
		if !hashes && p.NumDeletions+p.NumRangeDeletions+p.SnapshotPinnedKeys > 0 && string(first) != string(tallyKey) {
			touched, err = append(touched, pebble.KeyRange{Start: first, End: first.Next()}), errors.Join(err, s.touch(first))
		}
	}
	return touched, err
}

// touch writes what a key holds already.
func (s *Store) touch(key []byte) error {
	s.writer.Lock()
	defer s.writer.Unlock()
	batch := s.committer.disk
	switch value, closer, err := s.db.Get(key); {
	case errors.Is(err, pebble.ErrNotFound):
		_ = batch.Delete(key, nil) // only an indexed batch can fail
	case err != nil:
		return err
	default:
		_, _ = batch.Set(key, value, nil), closer.Close()
	}
	if err := s.db.commit(batch); err != nil {
		return err
	}
	return s.renewSnapshot()
}

// replaceLogs has Pebble move on to another log and another manifest, and removes the earlier ones.
// It starts a manifest when the last has had about as many edits as there are sstables.
func (s *Store) replaceLogs(ctx context.Context) error {
	dir, manifest := s.dir.path(pebbleDir), s.db.manifest.Load()
	names, err := s.dir.fs.List(dir)
	for more := true; more && err == nil; more = s.db.manifest.Load() == manifest {
		if err = s.touch(checkpointKey); err == nil {
			err = s.flush(ctx)
		}
	}
	if err != nil {
		return err
	}
	current := s.dir.fs.PathBase(*s.db.manifest.Load())
	for _, name := range slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasSuffix(name, logSuffix) && !isManifestBefore(name, current)
	}) {
		if err := s.db.fence.Remove(s.dir.fs.PathJoin(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return syncDir(s.dir.fs, dir)
}

func isManifestBefore(name, other string) bool {
	return strings.HasPrefix(name, manifestPrefix) && (len(name) < len(other) || len(name) == len(other) && name < other)
}

func (s *Store) flush(ctx context.Context) error {
	flushed, err := s.db.AsyncFlush()
	if err != nil {
		return err
	}
	select {
	case <-flushed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
