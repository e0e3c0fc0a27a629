package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const (
	friendsEach = 200
	// listShare is how many members there are to each who has friends. Together the lists reach a third of the board.
	listShare = 500

	monthDays = 30
	// activityStep is how many rows are sent before a question has the server fold them.
	activityStep = million
)

// playersSuite measures friends at its first size and activity at its last. It lets
// -only choose among names such as "friends embedded" and "actives cluster".
func playersSuite(b *bench, sizes []int) error {
	printHeading("Friends and activity", "", "Embedded", "Cluster on "+b.sql.Name, "Target, embedded")
	if err := b.onBothStores(experiment{"friends", "{}", (*bench).timeFriends}, &population{members: sizes[0], shape: uniform}); err != nil {
		return err
	}
	// The board keeps one row, since only the activity of its players matters here.
	return b.onBothStores(experiment{"actives", `{"operator":"best","keep":1}`, (*bench).timeActives}, &population{members: sizes[len(sizes)-1], shape: uniform, targetSize: 10 * million})
}

func (b *bench) timeFriends(s *service, p *population) ([]figure, error) {
	if p.members <= friendsEach*2 {
		return nil, fmt.Errorf("%d members are too few for %d friends each", p.members, friendsEach)
	}
	if err := s.fill(p); err != nil {
		return nil, err
	}
	lists := max(1, p.members/listShare)
	for player := range lists {
		body := []byte(`{"friends":[`)
		for chosen := map[int]bool{player: true}; len(chosen) <= friendsEach; {
			if friend := rand.IntN(p.members); !chosen[friend] {
				body, chosen[friend] = append(appendMember(append(body, '"'), friend), `",`...), true
			}
		}
		path := string(appendMember([]byte("/v1/players/"), player)) + "/friends"
		if err := s.call(http.MethodPut, path, string(body[:len(body)-1])+"]}", nil); err != nil {
			return nil, err
		}
	}
	// One connection, so that a latency is the server's time plus the loopback's, with no queue.
	outcomes, err := b.measure(workload{name: "friends", load: load{
		conns: 1,
		request: func(dst []byte, _ int) []byte {
			return endGet(append(appendMember(append(dst, "GET "+boardPath+"/members/"...), rand.IntN(lists)), "/friends"...))
		},
		verify: func(body []byte) error {
			if !bytes.HasSuffix(bytes.TrimSpace(body), []byte(`"friend_rank":201}]}`)) {
				return errWrongAnswer
			}
			return nil
		},
	}}, s)
	if err != nil {
		return nil, err
	}
	median := medianOf(outcomes[0].latencies)
	return []figure{{
		name:   fmt.Sprintf("200 friends' ranks among %s, median round trip", count(p.members)),
		value:  fmt.Sprintf("%d µs", median.Microseconds()),
		target: "under 200 µs", met: median < 200*time.Microsecond,
	}}, nil
}

func medianOf(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// playedOn says whether a member plays on a day. All play on day 0, which gives them their
// numbers, and on each day of the month after it a scattered fifteenth of them do.
func playedOn(member, day int) bool {
	return day == 0 || scramble(uint64(member)<<8|uint64(day))%15 == 0
}

func (b *bench) timeActives(s *service, p *population) ([]figure, error) {
	// This month starts one day into a span of 16 days, which is the worst case: it is read in twelve pieces.
	dayZero := time.Date(2026, 2, 28, 12, 0, 0, 0, time.UTC)
	date := func(day int) string { return dayZero.AddDate(0, 0, day).Format(time.DateOnly) }
	inMonth, want := make([]bool, p.members), 0
	for day := range monthDays + 1 {
		var players []int
		for member := range p.members {
			if !playedOn(member, day) {
				continue
			}
			if players = append(players, member); day > 0 && !inMonth[member] {
				inMonth[member] = true
				want++
			}
		}
		if err := s.play(players, date(day)); err != nil {
			return nil, err
		}
	}
	if err := s.settle(); err != nil {
		return nil, err
	}
	times := make([]time.Duration, 5*b.rounds)
	for i := range times {
		var reply struct{ Active int }
		start := time.Now()
		if err := s.call(http.MethodGet, "/v1/activity?from="+date(1)+"&to="+date(monthDays), "", &reply); err != nil {
			return nil, err
		}
		if times[i] = time.Since(start); reply.Active != want {
			return nil, fmt.Errorf("%w: %d active players in place of %d", errWrongAnswer, reply.Active, want)
		}
	}
	name, first := "Actives of 30 days among "+count(p.members), times[0]
	median := medianOf(times[1:])
	return []figure{
		{name: name + ", read from the store", value: millis(first), target: "under 20 ms", met: first < 20*time.Millisecond},
		{name: name + ", median of later calls", value: millis(median), target: "under 20 ms", met: median < 20*time.Millisecond},
	}, nil
}

// play submits a score for each of some members on a date.
func (s *service) play(members []int, date string) error {
	at := `,"at":` + strconv.Quote(date+"T12:00:00Z")
	for step := range slices.Chunk(members, activityStep) {
		rows := batches(len(step), batchRows, func(dst []byte, i int) []byte { return append(appendScore(dst, step[i], 1), at...) })
		if _, err := rows.run(context.Background(), s.Addr); err != nil {
			return err
		}
		if err := s.call(http.MethodGet, "/v1/activity", "", nil); err != nil {
			return err
		}
	}
	return nil
}
