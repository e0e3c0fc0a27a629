package client_test

import (
	"errors"
	"testing"

	"github.com/laurel/laurel/client"
)

func TestRetriedEventsCountOnce(t *testing.T) {
	l, ctx := newLink(t, client.Add), t.Context()
	define(t, l.client, client.Definition{
		ID: "b", Operator: client.Add,
		Feed: []client.Feed{{Event: "loot", Fields: map[string]string{"score": "data.gold"}}},
	})
	loot := client.Event{Type: "loot", Member: "ann", Data: map[string]client.Number{"gold": "3002399751580331"}}
	l.faults <- loseReply
	equal(t, must(l.client.Send(ctx, loot)).Outcome, client.Duplicate)
	l.faults <- loseReply
	results := must(l.client.SendBatch(ctx, []client.Event{loot, {Type: "loot", Member: "bob"}, {Type: "loot"}, loot}))
	equal(t, must(l.direct.Member(ctx, "ann")).Score, "9007199254740993")

	equal(t, results[0].Err(), nil)
	equal(t, results[1].Outcome, client.Refused)
	equal(t, errors.Is(results[1].Err(), client.ErrInvalid), true)
	equal(t, errors.Is(results[2].Err(), client.ErrInvalid), true)
}
