package timetest_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/laurel/laurel/internal/store"
)

var errInjected = errors.New("injected fault")

// faulty is a real store with hooks, which are set only while nothing else uses it.
type faulty struct {
	store.Store
	// afterCommit's error takes the place of the commit's acknowledgement.
	afterCommit func() error
	// afterRun follows each run of a view's function, afterWrite the first half of UpdateThenView.
	afterRun, afterWrite func()
	dead                 bool
}

func (f *faulty) Update(ctx context.Context, write func(store.Tx) error) error {
	if f.dead {
		return errInjected
	}
	if err := f.Store.Update(ctx, write); err != nil || f.afterCommit == nil {
		return err
	}
	return f.afterCommit()
}

func (f *faulty) View(ctx context.Context, read func(store.Reader) error) error {
	return f.Store.View(ctx, func(r store.Reader) error {
		if f.afterRun != nil {
			defer f.afterRun()
		}
		return read(r)
	})
}

func (f *faulty) UpdateThenView(ctx context.Context, write func(store.Tx) error, read func(store.Reader) error) error {
	if f.afterWrite == nil {
		return f.Store.UpdateThenView(ctx, write, read)
	}
	if err := f.Update(ctx, write); err != nil {
		return err
	}
	f.afterWrite()
	return f.View(ctx, read)
}

// fault strikes at the end of a commit, counted from 1. The node never learns
// that the commit was made, and if the fault is fatal it makes no other.
type fault struct {
	commit int
	fatal  bool
}

func (f fault) String() string {
	return fmt.Sprintf("fault at commit %d (fatal: %t)", f.commit, f.fatal)
}

// suffer runs work with a fault, restarts the node if that was fatal, and reports whether the work came so far.
func (s *site) suffer(f fault, work func()) (struck bool) {
	commits := 0
	s.store.afterCommit = func() error {
		if commits++; commits != f.commit {
			return nil
		}
		s.store.dead = f.fatal
		return errInjected
	}
	work()
	if s.store.afterCommit = nil; s.store.dead {
		s.restart()
	}
	return commits >= f.commit
}

// eachFault tries both kinds of fault at each commit in turn, until try reports that there is no such commit.
func (s *site) eachFault(leastCommits int, try func(fault) (struck bool)) {
	for _, fatal := range []bool{true, false} {
		f := fault{1, fatal}
		for try(f) {
			f.commit++
		}
		if f.commit <= leastCommits {
			s.t.Fatalf("the work took only %d commits, so it is too small to prove much", f.commit-1)
		}
	}
}

func (s *site) tryJobs() { _ = s.RunDueJobs(s.ctx) }
