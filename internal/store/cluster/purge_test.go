package cluster

import (
	"fmt"
	"testing"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

func TestPurgeLeavesNoKeyOfARemovedRow(t *testing.T) {
	p := newPair(t, 10)
	// Those who go are at the hot tier's border and at the start of most ranges, which stay too full to be merged.
	var rows []row.Row
	for i := range 1500 {
		name := "gone"
		if i < 10 || i%3 == 2 {
			name = "kept"
		}
		rows = append(rows, scored(fmt.Sprint(name, i), i))
	}
	p.put(p.a, rows...)
	must(t, p.a.Update(t.Context(), func(tx store.Tx) error {
		for _, r := range rows {
			if r.Member()[0] == 'g' {
				tx.Edit(p.ref).Delete(r.Member())
				delete(p.model, string(r.Member()))
			}
		}
		return nil
	}))
	traces := func() (n int) {
		for table, column := range map[string]string{"laurel_ranges": "low", "laurel_tables": "data", "laurel_log": "data"} {
			n += p.count(table + " WHERE LOCATE('gone', " + column + ")")
		}
		return n
	}
	if p.count("laurel_ranges WHERE LOCATE('gone', low)") == 0 {
		t.Fatal("no range starts at a removed row, so the test proves little")
	}
	if must(t, p.a.Purge(t.Context())); traces() > 0 {
		t.Errorf("%d records still name a removed row", traces())
	}
	p.wantHealthy()
	p.put(p.b, crowd(600, 1)...)
	must(t, p.b.Purge(t.Context()))
	must(t, p.b.db.TrimLog(t.Context(), 0))
	p.wantHealthy()
}
