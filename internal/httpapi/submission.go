package httpapi

import (
	"cmp"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/strictjson"
)

var submissionKeys = []string{"member", "score", "fields", "id", "ephemeral_id", "at", "partition", "meta", "operator", "signature"}

// submission adds the next value to b.submissions.
func (b *body) submission() *board.Submission {
	b.submissions = append(b.submissions, board.Submission{})
	s := &b.submissions[len(b.submissions)-1]
	b.object("a submission", submissionKeys, func(key string) {
		switch key {
		case "member":
			s.Member = b.id(key)
		case "score":
			s.Score = b.number(key)
		case "fields":
			s.Fields = b.namedNumbers()
		case "id", "ephemeral_id":
			b.requestID(key, s)
		case "at":
			b.time(s)
		case "partition":
			s.Partition = b.partition.of(b.id(key))
		case "meta":
			s.Meta = b.meta()
		case "operator":
			s.Operator = board.Operator(b.text(key))
		case "signature":
			s.Signature = b.text(key)
		}
	})
	return s
}

func (b *body) meta() []byte {
	text := b.raw()
	if text != nil {
		b.passes(strictjson.CheckMeta(text))
	}
	return text
}

func (b *body) namedNumbers() []board.NamedNumber {
	first := len(b.fields)
	b.within("fields", func() {
		b.members("fields", func(name []byte) {
			switch number := b.number("each of fields"); {
			case len(b.fields)-first == limit.Fields:
				b.refuse("fields has more than %d keys, the most that a board can have", limit.Fields)
			case number == nil:
				b.refuse("field %.80q is null: give a number, or leave it out", name)
			default:
				b.fields = append(b.fields, board.NamedNumber{Name: name, Number: number})
			}
		})
	})
	return b.fields[first:]
}

func (b *body) requestID(key string, s *board.Submission) {
	switch id := b.id(key); {
	case id == nil:
	case s.RequestID != nil:
		b.refuse("give id or ephemeral_id, not both")
	default:
		s.RequestID, s.Ephemeral = id, key == "ephemeral_id"
	}
}

const timeForm = "an RFC 3339 time such as 2026-01-02T15:04:05Z"

func (b *body) time(s *board.Submission) {
	text := b.unquote("at", b.raw(), timeForm)
	if s.Dated = text != nil; s.Dated && s.At.UnmarshalText(text) != nil {
		b.refuse("at must be %s, not %.60q", timeForm, text)
	}
}

// scores reads a list of submissions. A malformed row keeps its place as an
// empty submission, which the service refuses; blame gives the real reason.
func (b *body) scores() {
	b.list("scores", func(index int) {
		if s := b.submission(); b.fault != nil {
			if b.faults == nil {
				b.faults = map[int]error{}
			}
			*s, b.faults[index], b.fault = board.Submission{}, b.fault, nil
		}
	})
}

// blame returns the reason why the service refused a row with err.
func (b *body) blame(index int, err error) error { return cmp.Or(b.faults[index], err) }
