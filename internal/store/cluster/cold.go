package cluster

import (
	"context"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

var errCountingScores = problem.New(problem.Unavailable, "the board's dense ranks are being counted: try again shortly")

// readCold answers ops from one moment of MySQL: one round trip for the
// members, one for the counts, and three for the rows of each span. It returns
// the table as of that moment, or nil if that no longer has the cold tier.
func (s *Store) readCold(ctx context.Context, known *record.Table, ops []*index.Op) (*record.Table, error) {
	var members [][]byte
	var spans, dense bool
	for _, op := range ops {
		if op.Kind == index.Get || op.Kind == index.Find || op.Anchor == store.AtMember {
			members = append(members, []byte(op.Arg))
		}
		spans, dense = spans || op.Kind == index.Read, dense || op.Dense()
	}
	session := s.db.Moment(context.WithoutCancel(ctx)) // it is brief, and watching a context is not free
	defer session.Close()
	cold := session.Cold(known)
	cold.Warm(members, false)
	cold.Table = session.Table(known.Name)
	if cold.Table.ID != known.ID || !cold.Table.Order.Done {
		return nil, s.unavailable("MySQL", session.Err())
	}
	if dense && !truth.CountsScores(cold.Table) {
		return nil, errCountingScores
	}

	answerAll := func() {
		for _, op := range ops {
			op.Answer(store.Ranked{Sorted: cold})
		}
	}
	cold.Rehearse(answerAll)
	if !spans {
		session.End()
	}
	if session.Flush() == nil {
		answerAll()
	}
	return cold.Table, s.unavailable("MySQL", session.Err())
}
