package truth

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

// Audit compares what is derived from a table's rows with the rows, in a
// session that holds still. It returns their number and the first fault, if
// any. Sets are compared by the sums of their elements' hashes.
func (s *Session) Audit(t *record.Table) (rows int, fault string) {
	var indexed int
	var order, scores uint64
	s.fail(s.AllRows(t, func(run []byte) error {
		for r := range row.All(run) {
			rows++
			indexed += count(t.InRedis(r.Key()))
			if covers(t.Order, r.Member()) {
				order += xxh3.HashSeed(r.Key(), xxh3.HashSeed(r.Value(), xxh3.Hash(r[:row.HeaderLen])))
			}
			if covers(t.Scores, r.Member()) {
				scores += xxh3.Hash(r.Score())
			}
		}
		return nil
	}))
	switch {
	case rows != t.Rows || indexed != t.Indexed:
		fault = fmt.Sprintf("MySQL holds %d rows, %d of them hot, but counts %d and %d", rows, indexed, t.Rows, t.Indexed)
	case !s.ladderAgrees(t.Order.ID, order, orderHash):
		fault = "the counted order in MySQL differs from the rows"
	case !s.ladderAgrees(t.Scores.ID, scores, scoreHash):
		fault = "the counted scores in MySQL differ from the rows"
	}
	return rows, fault
}

func covers(l record.Ladder, member []byte) bool {
	return l.Done || l.ID != 0 && bytes.Compare(storedMember(member), l.Through) <= 0
}

func orderHash(key, rest []byte) uint64 {
	header := min(len(rest), row.HeaderLen)
	return xxh3.HashSeed(key, xxh3.HashSeed(rest[header:], xxh3.Hash(rest[:header])))
}

func scoreHash(score, holders []byte) uint64 {
	n, _ := binary.Varint(holders)
	return xxh3.Hash(score) * uint64(n)
}

// ladderAgrees reports whether a ladder's rungs hash to sum and its ranges count them rightly.
func (s *Session) ladderAgrees(ladder, sum uint64, hash func(key, value []byte) uint64) bool {
	if ladder == 0 {
		return true
	}
	var levels [2][]keyRange
	for level := range levels {
		s.readRanges(&levels[level], ladder, level, nil, pastAllKeys)
		if s.Flush() != nil || len(levels[level]) == 0 || len(levels[level][0].low) > 0 {
			return false
		}
	}
	s.query(func(f fields) {
		sum -= hash(f[0], f[1])
		for _, ranges := range levels {
			ranges[holding(ranges, f[0])].n--
		}
	}, `SELECT k, v FROM laurel_rungs WHERE owner=?`, ladder)
	s.fail(s.Flush())
	for _, ranges := range levels {
		for _, r := range ranges {
			if r.n != 0 || !bytes.Equal(levels[lower][holding(levels[lower], r.low)].low, r.low) {
				return false
			}
		}
	}
	return sum == 0
}
