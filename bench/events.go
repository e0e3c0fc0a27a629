package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
)

// fedBoards all take every match_end event.
var fedBoards = []struct{ id, definition string }{
	{boardID, `{"operator":"add","fields":[{"name":"points"}],
		"feed":[{"event":"match_end","fields":{"points":"data.kills * 3 + data.assists + (data.win ? 10 : 1)"}}]}`},
	{"damage", `{"operator":"set","feed":[{"event":"match_end","fields":{"score":"data.damage"}}]}`},
	{"weekly", `{"operator":"add","period":{"every":"week"},"feed":[{"event":"match_end","fields":{"score":"data.kills + 1"}}]}`},
}

const recentDamage = `{"operator":"set","feed":[{"event":"match_end","fields":{"score":"round(mean(recent(data.damage, 20)))"}}]}`

// eventsSuite lets -only choose among "embedded" and "cluster".
func eventsSuite(b *bench, sizes []int) error {
	return each(b.populations(sizes, uniform), func(p *population) error {
		printHeading(fmt.Sprintf("Events in batches of %d, each changing three boards: %v; %d connections", batchRows, p, batchConns),
			"", "Embedded", "Cluster on "+b.sql.Name, "Target, embedded")
		return b.onBothStores(experiment{"events", "{}", (*bench).timeEvents}, p)
	})
}

func (b *bench) timeEvents(s *service, p *population) (figures []figure, err error) {
	const target = 100_000
	measure := func(name, goal string, withID bool) error {
		outcomes, err := b.measure(workload{name: name, load: eventBatches(0, func(dst []byte, _ int) []byte {
			return appendEvent(dst, p.pick(), withID)
		})}, s)
		if err == nil {
			rate := outcomes[0].rate() * batchRows
			figures = append(figures, figure{name, whole(rate), goal, rate >= target}, figure{name: "Batch p99", value: millis(outcomes[0].p99())})
		}
		return err
	}
	if err := s.feedBoards(p); err != nil {
		return nil, err
	}
	if err := measure("Events /s, each with an id", whole(target), true); err != nil {
		return nil, err
	}
	if err := measure("Events /s, without ids", whole(target), false); err != nil {
		return nil, err
	}
	if err := s.call(http.MethodPut, "/v1/boards/damage", recentDamage, nil); err != nil {
		return nil, err
	}
	if err := s.feedEach(p); err != nil {
		return nil, err
	}
	err = measure("Events /s, with ids, and one board on recent values", "", true)
	return figures, err
}

// feedBoards defines the boards, and gives each member an entry on all of them.
func (s *service) feedBoards(p *population) error {
	for _, b := range fedBoards {
		if err := s.call(http.MethodPut, "/v1/boards/"+b.id, b.definition, nil); err != nil {
			return err
		}
	}
	return s.feedEach(p)
}

func (s *service) feedEach(p *population) error {
	first := eventBatches(p.members, func(dst []byte, member int) []byte { return appendEvent(dst, member, false) })
	if _, err := first.run(context.Background(), s.Addr); err != nil {
		return err
	}
	return s.wantTotal("", p.members)
}

// eventBatches sends so many events, or without end if that is 0.
func eventBatches(events int, appendOne func(dst []byte, i int) []byte) load {
	l := batches(events, batchRows, nil)
	l.request = func(dst []byte, n int) []byte {
		return appendPostTo(dst, "/v1/events", "", func(dst []byte) []byte {
			dst = append(dst, '[')
			for i := n * batchRows; i < (n+1)*batchRows && (events == 0 || i < events); i++ {
				dst = append(appendOne(dst, i), ',')
			}
			return append(dst[:len(dst)-1], ']')
		})
	}
	return l
}

func appendEvent(dst []byte, member int, withID bool) []byte {
	dst = appendMember(append(dst, `{"type":"match_end","member":"`...), member)
	if withID {
		dst = appendRequestID(append(dst, `","id":"`...))
	}
	dst = strconv.AppendBool(append(dst, `","data":{"win":`...), rand.IntN(2) == 0)
	dst = strconv.AppendInt(append(dst, `,"kills":`...), rand.Int64N(30), 10)
	dst = strconv.AppendInt(append(dst, `,"assists":`...), rand.Int64N(30), 10)
	dst = strconv.AppendInt(append(dst, `,"damage":`...), rand.Int64N(scoreRange), 10)
	return append(dst, "}}"...)
}
