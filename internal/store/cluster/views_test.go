package cluster

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/testserver"
)

// The views restate in SQL how boards and scores are encoded, so this test writes through the service.
func TestAnalystViews(t *testing.T) {
	for name, server := range map[string]testserver.Recipe[*testserver.SQLServer]{"MariaDB": mariadb, "MySQL": mysql} {
		t.Run(name, func(t *testing.T) {
			const key = "a key that is long enough for the admin"
			p := openPair(t, options(t, standalone.Shared(t).URL(), server), 0)
			svc, err := service.New(p.a, service.Options{AdminKey: key})
			must(t, err)
			admin, err := svc.Authenticate([]byte(key))
			must(t, err)

			for id, b := range map[string]struct {
				definition string
				entries    []string
			}{
				"points": {`{"ties":"id_desc"}`, []string{"max=9223372036854775807", "玩家😀=0", "bob =0", "bob=0", "min=-9223372036854775808"}},
				"laps":   {`{"fields":[{"name":"seconds","order":"asc","decimals":3}]}`, []string{"a=-0.001", "b=0", "c=61.25"}},
				"floats": {`{"fields":[{"name":"x","type":"float"}]}`, []string{"a=1e+300", "b=0.1", "c=0", "d=-2.5"}},
			} {
				_, _, err := svc.PutBoard(t.Context(), admin, id, []byte(b.definition), service.PutOptions{})
				must(t, err)
				for _, entry := range b.entries {
					member, score, _ := strings.Cut(entry, "=")
					must(t, svc.Submit(t.Context(), admin, id, &board.Submission{Member: []byte(member), Score: []byte(score)}, new(service.Receipt)))
				}
				if got := p.analystEntries(id); !slices.Equal(got, b.entries) {
					t.Errorf("laurel_entries shows %s as %q, want %q", id, got, b.entries)
				}
			}
			must(t, svc.DeleteBoard(t.Context(), admin, "points"))
			if boards, entries := p.count("laurel_boards"), p.count("laurel_entries"); boards != 2 || entries != 7 {
				t.Errorf("the views show %d boards and %d entries, want 2 and 7", boards, entries)
			}
		})
	}
}

func (p *pair) analystEntries(boardID string) (entries []string) {
	rows, err := p.sql.Query("SELECT member_id, score, float_score FROM laurel_entries WHERE board = ? ORDER BY sort_key", boardID)
	must(p, err)
	defer rows.Close()
	for rows.Next() {
		var member string
		var exact sql.NullString
		var float sql.NullFloat64
		must(p, rows.Scan(&member, &exact, &float))
		score := strings.TrimSuffix(strings.TrimRight(exact.String, "0"), ".")
		if float.Valid {
			score += fmt.Sprint(float.Float64)
		}
		entries = append(entries, member+"="+score)
	}
	must(p, rows.Err())
	return entries
}
