package embedded

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/laurel/laurel/internal/pace"
)

// fence is the file system that Pebble sees. Pebble panics, exits or
// deadlocks when it cannot write its log or manifest, so it is never told.
//
// The first failed write closes the fence. From then on nothing on disk
// changes, as if the process had died there, which Pebble recovers from at the
// next start. Its writes seem to succeed, so whoever commits must ask Err
// before believing it. Only the writing of sstables reports errors, which
// Pebble survives, because reads would go on to use those files.
type fence struct {
	vfs.FS
	open  context.Context // ends when the fence closes
	close context.CancelCauseFunc
	// freshLogs keeps the contents of an old log out of a new one.
	freshLogs atomic.Bool
}

// retryPause slows Pebble down, which retries a failed flush at once and forever.
const retryPause = 100 * time.Millisecond

func newFence(disk vfs.FS) *fence {
	f := &fence{FS: disk}
	f.open, f.close = context.WithCancelCause(context.Background())
	return f
}

// Err returns what closed the fence, or nil.
func (f *fence) Err() error {
	if f.open.Err() == nil {
		return nil
	}
	return context.Cause(f.open)
}

// try makes a change if the fence is open, and reports whether it was made.
func (f *fence) try(change func() error) bool {
	if f.Err() != nil {
		return false
	}
	err := change()
	if err != nil {
		f.close(err)
	}
	return err == nil
}

func (f *fence) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	f.orderMarker(name)
	return f.create(name, func() (vfs.File, error) { return f.FS.Create(name, category) })
}

// orderMarker makes the directory durable before a marker in it comes or goes.
// Pebble creates a manifest, creates the marker that names it, removes the old
// marker and only then syncs the directory. A disk may keep any of the three
// without the others, which leaves a marker without its manifest, or no marker.
func (f *fence) orderMarker(name string) {
	if strings.HasPrefix(f.PathBase(name), "marker.") {
		f.try(func() error { return syncDir(f.FS, f.PathDir(name)) })
	}
}

func (f *fence) ReuseForWrite(old, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return f.create(name, func() (vfs.File, error) {
		// A purge removes the logs that Pebble means to reuse.
		if !f.freshLogs.Load() {
			if _, err := f.Stat(old); err == nil {
				return f.FS.ReuseForWrite(old, name, category)
			}
		}
		if err := f.FS.Remove(old); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		return f.FS.Create(name, category)
	})
}

func (f *fence) create(name string, create func() (vfs.File, error)) (vfs.File, error) {
	file := &fencedFile{fence: f, reports: strings.HasSuffix(name, ".sst")}
	created := f.try(func() (err error) {
		if file.File, err = create(); err == nil && strings.HasSuffix(name, logSuffix) {
			file.File, err = padLog(file.File)
		}
		return err
	})
	if created {
		return file, nil
	}
	if file.reports {
		time.Sleep(retryPause)
		return nil, f.Err()
	}
	file.File = vfs.NewMemFile(nil)
	return file, nil
}

func (f *fence) OpenDir(name string) (vfs.File, error) {
	dir, err := f.FS.OpenDir(name)
	if err != nil {
		return nil, err
	}
	return &fencedFile{File: dir, fence: f}, nil
}

func (f *fence) Rename(old, name string) error {
	f.try(func() error { return f.FS.Rename(old, name) })
	return nil
}

func (f *fence) Remove(name string) error {
	if f.orderMarker(name); f.Err() == nil {
		return f.FS.Remove(name)
	}
	return nil
}

// Lock does nothing, since the store holds the lock of the whole directory.
func (f *fence) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

type fencedFile struct {
	vfs.File
	fence *fence
	// reports is set on an sstable, whose flush or compaction also gives way to requests.
	reports bool
	pacer   pace.Pacer
}

func (f *fencedFile) try(change func() error) error {
	if !f.fence.try(change) && f.reports {
		return f.fence.Err()
	}
	return nil
}

func (f *fencedFile) Write(b []byte) (int, error) {
	if f.reports {
		f.pacer.Step()
	}
	err := f.try(func() error { _, err := f.File.Write(b); return err })
	if err != nil {
		return 0, err
	}
	return len(b), nil
}

func (f *fencedFile) Sync() error     { return f.try(f.File.Sync) }
func (f *fencedFile) SyncData() error { return f.try(f.File.SyncData) }

func (f *fencedFile) SyncTo(length int64) (full bool, err error) {
	err = f.try(func() (err error) { full, err = f.File.SyncTo(length); return err })
	return full, err
}

func (f *fencedFile) Close() error {
	err := f.File.Close()
	return f.try(func() error { return err })
}

// privateDisk is the real file system, with new files for their owner alone.
type privateDisk struct{ vfs.FS }

func (d privateDisk) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := d.FS.Create(name, category)
	return makePrivate(name, file, err)
}

func (d privateDisk) Lock(name string) (io.Closer, error) {
	lock, err := d.FS.Lock(name)
	return makePrivate(name, lock, err)
}

func (d privateDisk) MkdirAll(dir string, _ os.FileMode) error { return d.FS.MkdirAll(dir, privateDir) }

func makePrivate[F io.Closer](name string, file F, err error) (F, error) {
	if err == nil {
		if err = os.Chmod(name, privateFile); err != nil {
			_ = file.Close()
		}
	}
	return file, err
}
