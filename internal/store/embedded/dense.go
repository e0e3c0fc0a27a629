package embedded

import (
	"context"
	"time"

	"github.com/laurel/laurel/internal/problem"
)

// A large table that turns to dense ranks must count its distinct scores. Doing that in
// place would hold up every request, so a compaction does it on its copy, and only that table's readers wait.

const (
	// quickRows is the size up to which a table counts its scores in place.
	quickRows = 16 << 10

	scoresPoll     = 5 * time.Millisecond
	scoresPatience = time.Minute
)

func (t *table) slowToIndex() bool { return !t.tree.ScoresIndexed() && t.tree.Len() > quickRows }

// askForScores does nothing while a compaction is under way, so it is repeated until the scores are there.
func (u *untidy) askForScores(t *table) {
	if t == u.compacting || !t.slowToIndex() {
		return
	}
	if t.wantsScores = true; !t.wasteful {
		u.addWasteful(t)
	}
}

// awaitScores pauses a view that has been tried some times already.
func (s *Store) awaitScores(ctx context.Context, t *table, tries int) error {
	if ctx.Err() != nil || tries > int(scoresPatience/scoresPoll) {
		return problem.New(problem.Unavailable, "the board's dense ranks are being worked out: try again shortly")
	}
	s.writer.Lock()
	s.tables.untidy.askForScores(t)
	s.writer.Unlock()
	time.Sleep(scoresPoll)
	return nil
}
