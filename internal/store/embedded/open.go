package embedded

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"log/slog"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"golang.org/x/sync/errgroup"

	"github.com/laurel/laurel/internal/frozen"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/staging"
)

// Open loads the store in dir, or creates one. It refuses a directory that is
// in use, of another format or damaged.
func Open(dir string, opts Options) (*Store, error) {
	opts.Logger = cmp.Or(opts.Logger, slog.Default())
	opts.CacheBytes = cmp.Or(opts.CacheBytes, 256<<20)
	opts.ReserveBytes = cmp.Or(opts.ReserveBytes, 128<<20)
	opts.FS = cmp.Or[vfs.FS](opts.FS, privateDisk{vfs.Default})
	opts.minJournalBytes = cmp.Or(opts.minJournalBytes, minJournalBytes)

	s := &Store{opts: opts, tables: newTableSet(), resident: make(map[string][]byte)}
	var err error
	if s.dir, err = lockDirectory(opts.FS, dir); err == nil {
		if err = s.open(); err != nil {
			err = errors.Join(err, s.dir.lock.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the data directory %s: %w", dir, err)
	}
	return s, nil
}

func (s *Store) open() (err error) {
	if err := s.dir.ensureFormat(s.create); err != nil {
		return err
	}
	if err := s.load(); errors.Is(err, fs.ErrPermission) {
		return err
	} else if err != nil {
		return damaged(err)
	}
	if err := s.dir.syncManifests(); err != nil {
		return err
	}
	s.blocks.Cache, s.hot.seed = pebble.NewCache(s.opts.CacheBytes), maphash.MakeSeed()
	defer s.blocks.Unref() // the database has its own reference
	if s.db, err = openDatabase(s.dir, s.opts, func(o *pebble.Options) { o.ErrorIfNotExists, o.Cache = true, s.blocks.Cache }); err != nil {
		return err
	}
	// Opening has made all that was loaded durable, even what a crash left unsynced.
	if err = s.dir.removeCheckpointsExcept(s.journal.checkpoint); err == nil {
		s.head, err = s.dir.createHead(s.journal.last)
	}
	if err != nil {
		return errors.Join(err, s.db.Close())
	}
	s.keyed = s.db.NewSnapshot()
	s.committer.disk = s.db.NewBatch()
	s.queue = staging.NewQueue(s.commitGroup)
	s.closeOnce = sync.OnceValue(s.close)
	s.startChores()
	return nil
}

func (s *Store) create() error {
	db, err := openDatabase(s.dir, s.opts, func(*pebble.Options) {})
	if err != nil {
		return err
	}
	err = errors.Join(db.Set(checkpointKey, make([]byte, 8), pebble.Sync), db.Close(), db.fence.Err())
	if err != nil {
		return err
	}
	head, err := s.dir.createHead(0)
	if err != nil {
		return err
	}
	return head.file.Close()
}

// load rebuilds the state in memory. It only reads, because Pebble's own
// recovery would delete a damaged log and with it whatever could be saved.
func (s *Store) load() error {
	db, err := openDatabase(s.dir, s.opts, func(o *pebble.Options) { o.ReadOnly, o.CacheSize = true, 1<<20 })
	if err != nil {
		return err
	}
	defer db.Close()

	var loads errgroup.Group
	loads.Go(func() error { return errors.Join(db.verify(context.Background(), s.dir, s.opts), s.loadResident(db)) })
	loads.Go(func() error { return s.loadTables(db) })
	if err := loads.Wait(); err != nil {
		return err
	}
	return s.verifyComplete(db)
}

func (s *Store) verifyComplete(db *database) error {
	held, err := db.commits()
	if err != nil {
		return err
	}
	if held != s.journal.last {
		return fmt.Errorf("%s holds %d of its %d commits", s.dir.path(pebbleDir), held, s.journal.last)
	}
	acknowledged, ok := s.dir.readHead()
	if !ok {
		s.opts.Logger.Warn("cannot verify that the journal ends where it should", "unreadable", s.dir.path(headFile))
	} else if s.journal.last < acknowledged {
		return fmt.Errorf("the journal in %s ends at commit %d, but %d were acknowledged", s.dir.path(pebbleDir), s.journal.last, acknowledged)
	}
	return nil
}

func (s *Store) loadResident(db *database) error {
	return eachPair(db, keyedStart, firstOnDisk(), func(p store.Pair) bool {
		s.resident[string(p.Key)] = bytes.Clone(p.Value)
		return true
	})
}

func (s *Store) loadTables(db *database) error {
	value, closer, err := db.Get(checkpointKey)
	if err != nil {
		return fmt.Errorf("%s names no checkpoint: %w", s.dir.path(pebbleDir), err)
	}
	defer closer.Close()
	seq := binary.BigEndian.Uint64(value)
	s.journal = journalSize{last: seq, checkpoint: seq}
	err = s.dir.readCheckpoint(seq, func(r *frozen.Reader, size int64) error {
		err := s.tables.load(r)
		s.stamp, s.journal.checkpointBytes, s.journal.checkpointRows = r.Stamp(), size, s.tables.rows
		return err
	})
	if err != nil {
		return err
	}
	return s.replay(db)
}

func (s *Store) replay(db *database) error {
	var records recordReader
	var fault error
	from := appendJournalKey(nil, s.journal.last+1)
	err := eachPair(db, from, keyedStart, func(p store.Pair) bool {
		if binary.BigEndian.Uint64(p.Key[len(journalStart):]) != s.journal.last+1 {
			fault = errors.New("the record is missing")
			return false
		}
		var c *staging.Commit
		if c, fault = records.decode(p.Value); fault != nil {
			return false
		}
		s.tables.prepare(c)
		s.tables.apply(c)
		s.stamp = c.Stamp
		s.journal.add(p.Value)
		return true
	})
	if err = errors.Join(err, fault); err != nil {
		return fmt.Errorf("commit %d in %s: %w", s.journal.last+1, s.dir.path(pebbleDir), err)
	}
	return nil
}
