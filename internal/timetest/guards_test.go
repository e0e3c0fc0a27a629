package timetest_test

import (
	"bytes"
	"fmt"
	"sync"
	"testing"
	"time"

	dto "github.com/prometheus/client_model/go"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/audit"
	"github.com/laurel/laurel/internal/backup"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
)

func TestLimitsHoldAcrossNodes(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		nodes := []*node{s.node, s.anotherNode()}
		s.define("b", `{"operator":"add","guard":{"rate":"5/m","max_attempts":8}}`)
		for _, total := range []int64{5, 8} {
			var writers sync.WaitGroup
			for i := range 16 {
				writers.Go(func() { must(nodes[i%2].trySubmit("b", entry{member: "a", score: 1})) })
			}
			writers.Wait()
			if top := s.top(service.Address{Board: "b"}); top[0].score != total {
				t.Errorf("%d submissions counted, want %d", top[0].score, total)
			}
			s.skip(time.Minute)
		}
	})
}

func TestAReplayNeverOutlastsItsID(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		forgetful := must(service.New(s.store, service.Options{AdminKey: "key", Now: s.now, RequestTTL: service.MinRequestTTL}))
		s.skip(s.now().Truncate(24 * time.Hour).Add(24*time.Hour - time.Second).Sub(s.now())) // ids expire by the day
		s.define("b", `{"operator":"add","guard":{"signed":true}}`)
		signed := client.Sign(must(s.Secret(s.ctx, s.admin, "b")), "b", client.Submission{Member: "a", Score: "1", At: s.now().Add(5 * time.Minute)})
		sub := board.Submission{Member: []byte("a"), Score: []byte("1"), At: signed.At, Dated: true, RequestID: []byte(signed.ID), Signature: []byte(signed.Signature)}
		var got []string
		for range 5 {
			verdict := must(forgetful.SubmitBatch(s.ctx, s.admin, "b", []board.Submission{sub}))[0]
			if got = append(got, string(verdict.Outcome)); verdict.Err != nil {
				got[len(got)-1] = string(problem.CodeOf(verdict.Err))
			}
			s.skip(4*time.Minute + 50*time.Second)
			check(forgetful.Tidy(s.ctx))
		}
		equal(t, "outcomes", got, []string{"applied", "duplicate", "duplicate", "duplicate", "forbidden"})
	})
}

func TestEventsPassGuardsAndABacklogKeepsItsPace(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("b", `{"operator":"add","feed":[{"event":"win","fields":{"score":"1"}}],"guard":{"rate":"1/m"}}`)
		wins := func(member string) (batch []events.Event) {
			for i, ago := range []int{300, 200, 190, 100} {
				at := s.now().Add(-time.Duration(ago) * time.Second).Format(time.RFC3339)
				batch = append(batch, must(events.Parse(fmt.Appendf(nil, `{"id":"%d","type":"win","member":%q,"at":%q}`, i, member, at))))
			}
			return batch
		}
		must(s.SubmitEvents(s.ctx, s.admin, wins("posted")))
		check(s.ConsumeEvents(s.ctx, s.admin, func(_ store.Tx, apply service.ApplyEvents) error {
			_, err := apply(wins("queued"))
			return err
		}))
		if top := s.top(service.Address{Board: "b"}); len(top) != 2 || top[0].member != "queued" || top[0].score != 3 || top[1].score != 1 {
			t.Errorf("the standings are %v", top)
		}
	})
}

func TestOnlyCommittedAnomaliesAreCountedAndVerdictsAreAudited(t *testing.T) {
	s := newSite(t, teststore.Embedded)
	held := func() float64 {
		var m dto.Metric
		check(metrics.Anomalies.WithLabelValues("hold").Write(&m))
		return m.GetCounter().GetValue()
	}
	before := held()
	s.define("b", `{"operator":"add","guard":{"max_jump":5}}`)
	jump := entry{member: "a", score: 6}
	must(s.TryBatch(s.ctx, s.admin, "b", []board.Submission{jump.submission()}))
	s.submit("b", jump)
	s.wait(time.Second)
	if counted := held() - before; counted != 1 {
		t.Errorf("%v anomalies were counted", counted)
	}

	queued, _, err := s.Reviews(s.ctx, s.admin, "b", "", 10)
	check(err)
	must(s.SettleReview(s.ctx, s.admin, queued[0].ID, true))
	check(s.Correct(s.ctx, s.admin, service.Address{Board: "b"}, entry{member: "a", score: 2}.submission(), "counted thrice", new(service.Receipt)))
	acts, _, err := s.Audit(s.ctx, s.admin, audit.Filter{}, "", 2)
	check(err)
	var got []string
	for _, act := range acts {
		got = append(got, fmt.Sprint(act.Action, " ", act.Target, " ", act.Member, ": ", act.Detail))
	}
	equal(t, "acts", got, []string{"score.correct b a: from 6 to 2: counted thrice", "review.approve b a: held: score from 0 to 6 is past max_jump 5"})
}

func TestUsageIsNotCountedAmongEntries(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("b", `{"guard":{"rate":"5/m"}}`)
		must(s.trySubmit("b", entry{member: "a", score: 1}))
		report := must(s.Check(s.ctx, s.admin, false))
		snapshot := must(s.store.Snapshot(s.ctx))
		defer snapshot.Close()
		var file bytes.Buffer
		check(backup.Write(s.ctx, snapshot, &file))
		equal(t, "tables, rows and entries", []int{report.Tables, report.Rows, must(backup.Verify(&file)).Entries}, []int{1, 1, 1})
	})
}
