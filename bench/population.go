package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
)

// shape says how scores are spread, and whom requests are about.
type shape string

const (
	uniform shape = "uniform" // a billion scores; any member is as likely as another
	ties    shape = "ties"    // ten scores
	hot     shape = "hot"     // nine requests in ten are about the same 100 members
	rising  shape = "rising"  // each score beats all before it
)

const (
	scoreRange = 1_000_000_000
	tiedScores = 10
	hotMembers = 100
)

func parseShape(text string) (shape, error) {
	if !slices.Contains([]shape{uniform, ties, hot, rising}, shape(text)) {
		return "", fmt.Errorf("%q is not uniform, ties, hot or rising", text)
	}
	return shape(text), nil
}

// population is the members of a board, numbered from 0, and their scores.
// Every server is filled with the same one.
type population struct {
	members int
	shape   shape
	records atomic.Int64
	// targetSize is the size that the targets of its figures are set for, if that is not a million.
	targetSize int
}

func (p *population) String() string { return fmt.Sprintf("%s members, %s", count(p.members), p.shape) }

// appendMember adds a member's 19-byte id, in the form that redis-benchmark makes too.
func appendMember(dst []byte, member int) []byte {
	dst = append(dst, "player:000000000000"...)
	for i := len(dst) - 1; member > 0; i, member = i-1, member/10 {
		dst[i] += byte(member % 10)
	}
	return dst
}

// firstScore is the score that a member is loaded with.
func (p *population) firstScore(member int) int64 {
	if p.shape == rising {
		return int64(member)
	}
	return p.spread(scramble(uint64(member)))
}

// pick chooses the member that a request is about.
func (p *population) pick() int {
	if p.shape == hot && rand.IntN(10) > 0 {
		return rand.IntN(min(hotMembers, p.members))
	}
	return rand.IntN(p.members)
}

// nextScore is the score of a submission.
func (p *population) nextScore() int64 {
	if p.shape == rising {
		return p.recordScore()
	}
	return p.spread(rand.Uint64())
}

// recordScore beats every score before it.
func (p *population) recordScore() int64 { return scoreRange + p.records.Add(1) }

func (p *population) spread(random uint64) int64 {
	if p.shape == ties {
		return int64(random % tiedScores)
	}
	return int64(random % scoreRange)
}

// scramble is SplitMix64, which maps distinct numbers to distinct ones that look random.
func scramble(n uint64) uint64 {
	n += 0x9E3779B97F4A7C15
	n = (n ^ n>>30) * 0xBF58476D1CE4E5B9
	n = (n ^ n>>27) * 0x94D049BB133111EB
	return n ^ n>>31
}
