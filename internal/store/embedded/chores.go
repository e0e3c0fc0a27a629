package embedded

import (
	"context"
	"sync"
	"time"
)

const (
	watchEvery = 200 * time.Millisecond
	idleAfter  = 5 * time.Second
	retryAfter = 30 * time.Second
)

// chores is the work that goes on beside commits.
type chores struct {
	cancel     context.CancelFunc
	running    sync.WaitGroup
	checkpoint bell
	filter     bell
}

// bell wakes a goroutine, however often it rings meanwhile.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

func (s *Store) startChores() {
	var ctx context.Context
	ctx, s.chores.cancel = context.WithCancel(context.Background())
	s.chores.checkpoint, s.chores.filter = newBell(), newBell()
	s.chores.filter.ring()
	s.measureDisk()
	for _, chore := range []func(context.Context){s.watchDisk, s.takeCheckpoints, s.tidyTables, s.renewFilters, s.sizeBlockCache} {
		s.chores.running.Go(func() { chore(ctx) })
	}
}

func (c *chores) stop() {
	c.cancel()
	c.running.Wait()
}

func (s *Store) watchDisk(ctx context.Context) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for failed := s.db.fence.open.Done(); ; {
		select {
		case <-ctx.Done():
			return
		case <-failed:
			s.opts.Logger.Error("the disk failed: reads go on, and writes are refused until a restart", "error", s.db.fence.Err())
			failed = nil
		case <-ticker.C:
			s.measureDisk()
		}
	}
}

func (s *Store) measureDisk() {
	switch low := s.diskBelow(s.opts.ReserveBytes); {
	case s.diskLow.Swap(low) == low:
	case low:
		s.opts.Logger.Error("the disk is almost full: writes are refused until space is freed", "directory", s.dir.root)
	default:
		s.opts.Logger.Info("the disk has space again", "directory", s.dir.root)
	}
}

// diskBelow reports whether the free space is known to be less than bytes.
func (s *Store) diskBelow(bytes uint64) bool {
	usage, err := s.dir.fs.GetDiskUsage(s.dir.root)
	return err == nil && usage.AvailBytes < bytes
}

func (s *Store) takeCheckpoints(ctx context.Context) {
	ticker := time.NewTicker(idleAfter)
	defer ticker.Stop()
	for seen := s.lastCommit(); ; {
		idle := false
		select {
		case <-ctx.Done():
			return
		case <-s.chores.checkpoint:
		case <-ticker.C:
			last := s.lastCommit()
			idle, seen = last == seen, last
			if err := s.head.file.SyncData(); err != nil {
				s.db.fence.close(err)
			}
		}
		if !s.checkpointIfDue(ctx, idle) {
			pause(ctx, retryAfter)
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func (s *Store) lastCommit() uint64 {
	s.writer.Lock()
	defer s.writer.Unlock()
	return s.journal.last
}
