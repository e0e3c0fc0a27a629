package client_test

import (
	"net/http"
	"testing"

	"github.com/laurel/laurel/client"
)

var seasons = client.Definition{
	Period:  &client.PeriodRule{Schedule: client.Schedule{Every: "manual"}},
	Rewards: []client.RewardRule{{Ranks: "1-2", Grant: []byte(`{"gems":9007199254740993}`)}},
	History: 5,
}

func TestSeasons(t *testing.T) {
	ctx, b := t.Context(), start(t).Board("b")
	equal(t, must(b.Define(ctx, seasons, client.DefineOptions{})).Rewards, seasons.Rewards)
	must(b.SubmitBatch(ctx, numbered(2)))
	equal(t, must(b.Member(ctx, "m0")).Movement, client.Movement{})
	must(b.TakeSnapshot(ctx, "early"))
	equal(t, must(b.Submit(ctx, client.Submission{Member: "ann", Score: "9"})).Period, "1")

	page := must(b.Page(ctx, client.Query{}))
	equal(t, page.Entries[0].Movement, client.Movement{Compared: true, New: true})
	equal(t, page.Entries[1].Movement, client.Movement{Compared: true, Places: -1})
	equal(t, must(b.Compare("none").Member(ctx, "m0")).Movement, client.Movement{})
	equal(t, brief(all(b.Snapshot("early").Export(ctx))), "1:m0=0 2:m1=-1")
	refused(t, b.Snapshot("early").Remove(ctx, "m0"), client.ErrInvalid)

	equal(t, must(b.ClosePeriod(ctx, client.Current)).Total, 3)
	equal(t, must(b.Period(client.Previous).Member(ctx, "m1")).Rank, 3)
	refused(t, errOf(b.Period("1").Submit(ctx, client.Submission{Member: "ann", Score: "1"})), client.ErrInvalid)
	refused(t, b.Period("1").Remove(ctx, "m0"), client.ErrPeriodClosed)
	history := must(b.History(ctx, "m1", 0))
	equal(t, []any{history.Submissions[0].Score, history.Periods[0].Rank, history.Snapshots[0].Rank}, []any{client.Int(-1), 3, 2})

	equal(t, b.DeleteSnapshot(ctx, "early"), nil)
	refused(t, errOf(b.Snapshot("early").Member(ctx, "m0")), client.ErrNoSnapshot)
}

func TestALostReplyClosesSnapshotsAndPaysOnce(t *testing.T) {
	l, ctx := newLink(t, client.Set), t.Context()
	must(l.direct.Define(ctx, seasons, client.DefineOptions{}))
	must(l.direct.SubmitBatch(ctx, numbered(1)))

	l.faults <- loseReply
	equal(t, errOf(l.faulty.TakeSnapshot(ctx, "")) != nil, true)
	equal(t, len(all(l.direct.Snapshots(ctx))), 1)

	l.faults <- loseReply
	equal(t, errOf(l.faulty.ClosePeriod(ctx, client.Current)) != nil, true)
	l.faults <- loseReply
	l.faults <- answer(http.StatusServiceUnavailable, "0")
	equal(t, must(l.faulty.ClosePeriod(ctx, "2")).State, "closed")
	equal(t, all(l.direct.Periods(ctx))[0].ID, "3")

	won := all(l.client.Rewards(ctx, "m0"))
	l.faults <- loseReply
	equal(t, must(l.client.Claim(ctx, "m0", won[0].ID, "")).Grant, seasons.Rewards[0].Grant)
	refused(t, errOf(l.client.Claim(ctx, "m0", won[0].ID, "")), client.ErrAlreadyClaimed)
}
