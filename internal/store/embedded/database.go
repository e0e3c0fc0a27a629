package embedded

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/store"
)

// The store's own keys start with a zero byte, which is no store.Space. The
// keyed state follows them, under its keys as they are.
var (
	checkpointKey = []byte{0, 'c'} // → the last commit that the checkpoint holds
	tallyKey      = []byte{0, 'd'} // → the number of commits
	journalStart  = []byte{0, 'j'} // commit number → record
	keyedStart    = []byte{1}
)

// firstOnDisk returns the first key after the resident spaces.
func firstOnDisk() store.Key {
	space := store.Space(keyedStart[0])
	for space.Resident() {
		space++
	}
	return space.Key()
}

func appendJournalKey(dst []byte, seq uint64) []byte {
	return binary.BigEndian.AppendUint64(append(dst, journalStart...), seq)
}

const (
	memTableBytes = 8 << 20
	sstableBytes  = 8 << 20

	// Commits wait while Pebble has more than this to flush or compact.
	maxMemTables = 4
	maxSublevels = 20
)

// database is Pebble, set up so that it neither ends nor hangs the process.
type database struct {
	*pebble.DB
	fence    *fence
	manifest atomic.Pointer[string] // the path of the last one that this process has made current
	unpaced  int                    // bytes committed since the last look at the backlog
}

func pebbleOptions(f *fence, opts Options) *pebble.Options {
	o := &pebble.Options{
		FS:                    f,
		Logger:                pebbleLogger{log: opts.Logger, fence: f},
		Merger:                tallyMerger,
		FormatMajorVersion:    pebble.FormatTableFormatV6,
		CacheSize:             opts.CacheBytes,
		MemTableSize:          memTableBytes,
		FlushDelayDeleteRange: 5 * time.Second,
		// A manifest is replaced as soon as that pays, so that a purge can bring it about.
		MaxManifestFileSize: 1,
		// A second compaction runs only when level 0 backs up, as it may behind a purge.
		CompactionConcurrencyRange: func() (lower, upper int) { return 1, 2 },
		// Request ids are random, so each compaction rewrites a whole level: make them few.
		L0CompactionThreshold: 16,
		// Pebble's own stalls never end if the disk has failed: pace does their job.
		MemTableStopWritesThreshold: 1 << 20,
		L0StopWritesThreshold:       math.MaxInt32,
		EventListener: &pebble.EventListener{
			DataCorruption: func(info pebble.DataCorruptionInfo) {
				f.close(fmt.Errorf("%s is damaged: %w", info.Path, info.Details))
			},
		},
	}
	o.Levels[0] = pebble.LevelOptions{
		FilterPolicy: bloom.FilterPolicy(10),
		Compression:  func() *sstable.CompressionProfile { return sstable.NoCompression },
	}
	// A file's filter is read whole, so files stay small enough for a cache miss to be cheap.
	for level := range o.TargetFileSizes {
		o.TargetFileSizes[level] = sstableBytes
	}
	// The journal is deleted young. In files of its own it is dropped without being rewritten.
	o.Experimental.SpanPolicyFunc = func(start []byte) (policy pebble.SpanPolicy, end []byte, err error) {
		if bytes.Compare(start, journalStart) < 0 {
			end = journalStart
		} else if bytes.Compare(start, keyedStart) < 0 {
			end = keyedStart
		}
		return policy, end, nil
	}
	return o
}

// openDatabase opens Pebble with its usual options, as adjusted.
func openDatabase(dir *directory, opts Options, adjust func(*pebble.Options)) (*database, error) {
	d := &database{fence: newFence(dir.fs)}
	o := pebbleOptions(d.fence, opts)
	o.EventListener.ManifestCreated = func(info pebble.ManifestCreateInfo) {
		if info.Err == nil {
			d.manifest.Store(&info.Path)
		}
	}
	adjust(o)

	// Open waits for a flush, which never ends once the fence has closed.
	opened := make(chan error)
	go func() {
		var err error
		d.DB, err = pebble.Open(dir.path(pebbleDir), o)
		select {
		case opened <- err:
		case <-d.fence.open.Done():
			if err == nil {
				_ = d.Close()
			}
		}
	}()
	select {
	case err := <-opened:
		if err == nil && d.fence.Err() != nil {
			err = errors.Join(d.fence.Err(), d.Close())
		}
		return d, err
	case <-d.fence.open.Done():
		return nil, d.fence.Err()
	}
}

// commit makes batch durable, and resets it for another use.
func (d *database) commit(batch *pebble.Batch) error {
	if d.unpaced += batch.Len(); d.unpaced > memTableBytes/4 {
		d.unpaced = 0
		d.pace()
	}
	if d.fence.Err() == nil {
		defer metrics.Synced(time.Now())
		if err := d.Apply(batch, pebble.Sync); err != nil {
			d.fence.close(err)
		}
	}
	batch.Reset()
	return d.fence.Err()
}

// pace keeps commits from outrunning flushes and compactions, which bounds memory and look-ups.
func (d *database) pace() {
	for d.fence.Err() == nil {
		if m := d.Metrics(); m.MemTable.Count <= maxMemTables && m.Levels[0].Sublevels <= maxSublevels {
			return
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// verify checks every block of every sstable. Pebble does so only for the blocks that it reads.
func (d *database) verify(ctx context.Context, dir *directory, opts Options) error {
	levels, err := d.SSTables()
	if err != nil {
		return err
	}
	o := pebbleOptions(d.fence, opts)
	o.EnsureDefaults()
	for _, level := range levels {
		for _, table := range level {
			path := dir.fs.PathJoin(dir.path(pebbleDir), table.BackingSSTNum.String()+".sst")
			if err := verifySSTable(ctx, dir.fs, path, o.MakeReaderOptions()); err != nil && d.uses(table) {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return nil
}

// uses reports whether no compaction has replaced the table.
func (d *database) uses(table pebble.SSTableInfo) bool {
	levels, err := d.SSTables()
	return err != nil || slices.ContainsFunc(slices.Concat(levels...), func(live pebble.SSTableInfo) bool {
		return live.BackingSSTNum == table.BackingSSTNum
	})
}

func verifySSTable(ctx context.Context, fs vfs.FS, path string, opts sstable.ReaderOptions) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	file, err := fs.Open(path)
	if err != nil {
		return err
	}
	readable, err := sstable.NewSimpleReadable(file)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	reader, err := sstable.NewReader(ctx, readable, opts)
	if err != nil {
		return errors.Join(err, readable.Close())
	}
	return errors.Join(reader.ValidateBlockChecksums(), reader.Close())
}

// eachPair passes the pairs with from <= key < to, until visit returns false.
// A nil bound leaves that side open.
func eachPair(source pebble.Reader, from, to []byte, visit func(store.Pair) bool) error {
	it, err := source.NewIter(&pebble.IterOptions{LowerBound: from, UpperBound: to})
	if err != nil {
		return err
	}
	for ok := it.First(); ok; ok = it.Next() {
		value, err := it.ValueAndErr()
		if err != nil || !visit(store.Pair{Key: it.Key(), Value: value}) {
			break
		}
	}
	return it.Close()
}

type pebbleLogger struct {
	log   *slog.Logger
	fence *fence
}

func (l pebbleLogger) Infof(format string, args ...any) {
	l.log.Debug("pebble", "message", fmt.Sprintf(format, args...))
}

func (l pebbleLogger) Errorf(format string, args ...any) {
	if l.fence.Err() == nil {
		l.log.Warn("pebble", "message", fmt.Sprintf(format, args...))
	}
}

// Fatalf may return, since nothing that Pebble does afterwards reaches the disk.
func (l pebbleLogger) Fatalf(format string, args ...any) { l.fence.close(fmt.Errorf(format, args...)) }
