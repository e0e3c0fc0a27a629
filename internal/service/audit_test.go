package service_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/audit"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
)

func TestTheAuditLog(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		ctx, st, now := t.Context(), kind.New(t)(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
		defer st.Close()
		ok := func(results ...any) {
			t.Helper()
			if err, failed := results[len(results)-1].(error); failed {
				t.Fatal(err)
			}
		}
		s, err := service.New(st, service.Options{AdminKey: "key", Now: func() time.Time { return now }})
		ok(err)
		admin, err := s.Authenticate([]byte("key"))
		ok(err)
		lists := func(filter audit.Filter, want ...string) {
			t.Helper()
			var got []string
			for cursor, first := "", true; first || cursor != ""; first = false {
				var page []*audit.Entry
				page, cursor, err = s.Audit(ctx, admin, filter, cursor, 2)
				ok(err)
				for _, e := range page {
					got = append(got, strings.Join(strings.Fields(fmt.Sprintln(e.Actor, e.Action, e.Target, e.Member, e.Detail)), " "))
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%+v:\n got %q\nwant %q", filter, got, want)
			}
		}

		_, text, err := s.CreateKey(ctx, admin, access.Key{Name: "ops", Role: access.Admin})
		ok(err)
		ops, err := s.Authenticate([]byte(text))
		ok(err)
		ok(s.PutBoard(ctx, ops, "b", []byte(`{}`), service.PutOptions{}))
		ok(s.PutBoard(ctx, ops, "tried", []byte(`{}`), service.PutOptions{DryRun: true}))
		if s.DeleteWebhook(ctx, ops, "absent") == nil {
			t.Error("deleted a webhook that does not exist")
		}
		now = now.Add(time.Hour)
		ok(st.Update(ctx, func(tx store.Tx) error {
			audit.Add(tx, audit.Entry{At: now.UnixNano(), Actor: "ops", Action: "player.ban", Member: "ann", Detail: "ann cheats"})
			return nil
		}))
		ok(s.DeleteBoard(ctx, admin, "b"))

		created, defined, banned, deleted := "admin key.create ops admin of every board", "ops board.define b created", "ops player.ban ann ann cheats", "admin board.delete b"
		lists(audit.Filter{}, deleted, banned, defined, created)
		lists(audit.Filter{Actor: "ops"}, banned, defined)
		lists(audit.Filter{Target: "b", Action: "board.define"}, defined)
		lists(audit.Filter{Member: "ann"}, banned)
		lists(audit.Filter{Since: now.UnixNano()}, deleted, banned)

		ok(st.Update(ctx, func(tx store.Tx) error {
			audit.Erase(tx, "ann")
			return nil
		}))
		now = now.Add(limit.AuditAge - time.Minute)
		ok(s.ExpireAudit(ctx))
		lists(audit.Filter{}, deleted, "ops player.ban")
	})
}

// unreachable is a store that can be cut off from its readers.
type unreachable struct {
	store.Store
	cut   bool
	views int
}

func (u *unreachable) View(ctx context.Context, read func(store.Reader) error) error {
	if u.views++; u.cut {
		return problem.New(problem.Unavailable, "cut off")
	}
	return u.Store.View(ctx, read)
}

func TestANodeThatCannotHearOfRevocationsTakesNoStoredKey(t *testing.T) {
	t.Parallel()
	st := &unreachable{Store: teststore.Embedded.New(t)()}
	defer st.Close()
	s, err := service.New(st, service.Options{AdminKey: "key"})
	if err != nil {
		t.Fatal(err)
	}
	admin, _ := s.Authenticate([]byte("key"))
	began := time.Now()
	_, text, err := s.CreateKey(t.Context(), admin, access.Key{Name: "k", Role: access.Reader})
	for i := 0; i < 100 && err == nil; i++ {
		_, err = s.Authenticate([]byte(text))
	}
	if most := 1 + int(time.Since(began)/access.Staleness); err != nil || st.views > most {
		t.Errorf("100 requests read the store %d times: %v", st.views, err)
	}
	st.cut = true
	time.Sleep(access.Staleness + time.Millisecond)
	if _, err := s.Authenticate([]byte(text)); problem.CodeOf(err) != problem.Unavailable {
		t.Errorf("a second after the cut: %v", err)
	}
}
