package backup_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"maps"
	"testing"

	"github.com/laurel/laurel/internal/backup"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/embedded"
)

var quiet = slog.New(slog.DiscardHandler)

// site is a store with a service on it.
type site struct {
	*service.Service
	t     *testing.T
	store store.Store
	admin service.Caller
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSite(t *testing.T, st store.Store) *site {
	t.Helper()
	s := &site{t: t, store: st}
	var err error
	s.Service, err = service.New(st, service.Options{AdminKey: "key", Logger: quiet})
	check(t, err)
	s.admin, err = s.Authenticate([]byte("key"))
	check(t, err)
	return s
}

func newEmbedded(t *testing.T) *site {
	t.Helper()
	st, err := embedded.Open(t.TempDir(), embedded.Options{Logger: quiet})
	check(t, err)
	t.Cleanup(func() { check(t, st.Close()) })
	return newSite(t, st)
}

func (s *site) define(id, definition string) {
	s.t.Helper()
	_, _, err := s.PutBoard(s.t.Context(), s.admin, id, []byte(definition), service.PutOptions{})
	check(s.t, err)
}

// fill gives a site two boards, whose entries carry request ids and fall into partitions.
func (s *site) fill(members int) *site {
	s.t.Helper()
	s.define("totals", `{"operator": "add", "ranking": "dense", "hot": 10}`)
	s.define("leagues", `{"partitions": "exclusive"}`)
	for _, id := range []string{"totals", "leagues"} {
		scores := make([]board.Submission, members)
		for i := range scores {
			scores[i] = board.Submission{
				Member: fmt.Append(nil, "player ", i), Score: fmt.Append(nil, i%100), RequestID: []byte("match-7"),
				Meta: fmt.Appendf(nil, `"%0200d"`, i),
			}
			if id == "leagues" {
				scores[i].Partition = fmt.Sprint("league ", i%7)
			}
		}
		verdicts, err := s.SubmitBatch(s.t.Context(), s.admin, id, scores)
		check(s.t, err)
		check(s.t, verdicts[0].Err)
	}
	return s
}

func (s *site) backup() []byte {
	s.t.Helper()
	snapshot, err := s.Backup(s.t.Context(), s.admin)
	check(s.t, err)
	defer snapshot.Close()
	var out bytes.Buffer
	check(s.t, backup.Write(s.t.Context(), snapshot, &out))
	return out.Bytes()
}

func (s *site) restore(stream []byte) error {
	_, err := backup.Restore(s.t.Context(), s.store, bytes.NewReader(stream))
	return err
}

func (s *site) boardCount() int {
	s.t.Helper()
	boards, _, err := s.Boards(s.t.Context(), s.admin, "", 100)
	check(s.t, err)
	return len(boards)
}

// content returns every table and key of the store, and its stamp.
func (s *site) content() (map[any]string, int64) {
	s.t.Helper()
	snapshot, err := s.store.Snapshot(s.t.Context())
	check(s.t, err)
	defer snapshot.Close()
	content := map[any]string{}
	check(s.t, snapshot.Rows(s.t.Context(), func(table store.TableID, rows []byte) error {
		content[table] += string(rows)
		return nil
	}))
	check(s.t, snapshot.Pairs(s.t.Context(), func(pair store.Pair) error {
		content[string(pair.Key)] = string(pair.Value)
		return nil
	}))
	return content, snapshot.Stamp()
}

// mirrors checks that s is a sound copy of source, with nothing more.
func (s *site) mirrors(source *site) {
	s.t.Helper()
	got, stamp := s.content()
	want, sourceStamp := source.content()
	if !maps.Equal(got, want) {
		s.t.Errorf("the copy's %d tables and keys differ from the source's %d", len(got), len(want))
	}
	if stamp < sourceStamp {
		s.t.Errorf("the stamp went back from %d to %d", sourceStamp, stamp)
	}
	if report, err := s.Check(s.t.Context(), s.admin, false); err != nil || len(report.Faults) > 0 {
		s.t.Errorf("the copy has faults %q; error: %v", report.Faults, err)
	}
}
