// Package history keeps each member's last submissions to a board.
package history

import (
	"encoding/binary"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/store"
)

// Submission is a score as it was sent, with what became of it.
type Submission struct {
	// Values follows the board's fields, up to the last that was given. One that was omitted is nil.
	Values    []*board.Value `json:"v"`
	At        int64          `json:"t"`
	Outcome   string         `json:"o"`
	Operator  board.Operator `json:"op,omitempty"`
	Period    string         `json:"p,omitempty"`
	Partition string         `json:"in,omitempty"`
	Meta      []byte         `json:"m,omitempty"`
}

// A member's own key holds the numbers of their oldest submission and of the next to come.
func memberKey(b *catalog.Board, member []byte) store.Key { return b.Key(store.Histories).Part(member) }

func submissionKey(b *catalog.Board, member []byte, number uint64) store.Key {
	return memberKey(b, member).Uint(^number)
}

// Record adds a submission to b's period, and drops those that no longer fit.
func Record(tx store.Tx, b *catalog.Board, partition string, member []byte, u *board.Update, at int64, outcome string) {
	s := Submission{At: at, Outcome: outcome, Operator: u.Operator, Period: b.PeriodName(b.Period.ID), Partition: partition, Meta: u.Meta}
	for i, value := range u.Score {
		if u.Given&(1<<i) != 0 {
			s.Values = append(append(s.Values, make([]*board.Value, i-len(s.Values))...), &value)
		}
	}

	var oldest, next uint64
	if numbers := tx.Get(memberKey(b, member)); numbers != nil {
		oldest, next = binary.BigEndian.Uint64(numbers), binary.BigEndian.Uint64(numbers[8:])
	}
	tx.Put(submissionKey(b, member, next), store.MustJSON(s))
	for next++; next-oldest > uint64(b.History); oldest++ {
		tx.Delete(submissionKey(b, member, oldest))
	}
	tx.Put(memberKey(b, member), binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, oldest), next))
}

// Last returns a member's submissions, newest first.
func Last(r store.Reader, b *catalog.Board, member []byte) []*Submission {
	return store.ScanJSON[Submission](r, memberKey(b, member).Next(), memberKey(b, member).PrefixEnd(), b.History)
}

// All is Last with those that a lower limit has yet to drop.
func All(r store.Reader, b *catalog.Board, member []byte) []*Submission {
	return store.ScanJSON[Submission](r, memberKey(b, member).Next(), memberKey(b, member).PrefixEnd(), store.MaxSpan)
}

// Erase removes a member's submissions.
func Erase(tx store.Tx, b *catalog.Board, member []byte) {
	for _, pair := range tx.Scan(memberKey(b, member), memberKey(b, member).PrefixEnd(), store.MaxSpan) {
		tx.Delete(pair.Key)
	}
}
