package main

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
)

const players = 8

// totals holds each player's score.
type totals [players]int

// race is a board on which players add to their totals, below a number of
// leaders who stand still. An index that lacks a leader gives wrong ranks.
type race struct {
	id, ranking  string
	leaders, hot int
}

func (r race) rank(state totals, player int) int {
	var ahead []int
	for other, total := range state {
		if total > state[player] || r.ranking == "ordinal" && total == state[player] && other < player {
			ahead = append(ahead, total)
		}
	}
	if slices.Sort(ahead); r.ranking == "dense" {
		ahead = slices.Compact(ahead)
	}
	return r.leaders + len(ahead) + 1
}

// addition is an acknowledged write. Its total is 0 if it was acknowledged as a duplicate.
type addition struct{ player, points, total int }

// sighting is a read's answer.
type sighting struct {
	size   int
	places []place
}

type place struct{ player, total, rank int }

// judge looks for one order of all calls that explains every answer, and in
// which each call falls between its start and its end.
func (r race) judge(history []porcupine.Operation) porcupine.CheckResult {
	return porcupine.CheckOperationsTimeout(porcupine.Model{
		Init: func() any { return totals{} },
		Step: func(before, _, output any) (bool, any) {
			state := before.(totals)
			if a, ok := output.(addition); ok {
				state[a.player] += a.points
				return cmp.Or(a.total, state[a.player]) == state[a.player], state
			}
			seen := output.(sighting)
			return seen.size == r.leaders+players && !slices.ContainsFunc(seen.places, func(p place) bool {
				return p.total != state[p.player] || p.rank != r.rank(state, p.player)
			}), state
		},
	}, history, time.Minute)
}

func TestTheJudgeOfHistories(t *testing.T) {
	r := race{ranking: "ordinal", leaders: 10}
	saw := func(total, rank int) sighting { return sighting{18, []place{{3, total, rank}}} }
	for name, c := range map[string]struct {
		during, again, after sighting
		want                 porcupine.CheckResult
	}{
		"late but in time": {saw(0, 14), saw(0, 14), saw(5, 11), porcupine.Ok},
		"early":            {saw(5, 11), saw(5, 11), saw(5, 11), porcupine.Ok},
		"lost or stale":    {saw(0, 14), saw(0, 14), saw(0, 14), porcupine.Illegal},
		"taken back":       {saw(5, 11), saw(0, 14), saw(5, 11), porcupine.Illegal},
		"doubled":          {saw(5, 11), saw(5, 11), saw(10, 11), porcupine.Illegal},
		"wrong rank":       {saw(5, 14), saw(5, 11), saw(5, 11), porcupine.Illegal},
		"partial table":    {sighting{size: 17}, saw(5, 11), saw(5, 11), porcupine.Illegal},
	} {
		got := r.judge([]porcupine.Operation{
			{Call: 0, Return: 5, Output: addition{player: 3, points: 5}},
			{Call: 1, Return: 2, Output: c.during},
			{Call: 3, Return: 4, Output: c.again},
			{Call: 6, Return: 7, Output: c.after},
		})
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func playerID(player int) string { return fmt.Sprint("p", player) }
