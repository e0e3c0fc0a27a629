package resp

import (
	"testing"

	"github.com/laurel/laurel/internal/sortedset"
)

// The cluster store's first run of a transaction knows a table's size and none of its rows.
func TestAPageFromADiscardedRunIsNotReused(t *testing.T) {
	var out replies
	out.rows(sortedset.Rows{Rules: sortedset.Rules, Count: 15}, withoutScores)
	out.buf = out.buf[:0]
	if out.rows(sortedset.Rows{Rules: sortedset.Rules}, withoutScores); string(out.buf) != "*0\r\n" {
		t.Errorf("an empty range: %q", out.buf)
	}
}
