package httpapi

import (
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/history"
	"github.com/laurel/laurel/internal/service"
)

// defaultDepth is below defaultLimit, because each period and snapshot is a look-up in an archive of its own.
const defaultDepth = 30

func getHistory(r *request) error {
	depth, err := r.query.integer("limit", defaultDepth)
	if err != nil {
		return err
	}
	h, err := r.service.History(r.ctx, r.caller, r.address(), r.ids[1], depth)
	if err != nil {
		return err
	}
	out := appendList(r.out[:0], `{"submissions":`, h.Submissions, func(dst []byte, s *history.Submission) []byte {
		return appendSubmission(dst, h.Rules.Criteria, s)
	})
	out = appendList(appendList(out, `,"periods":`, h.Periods, appendStanding), `,"snapshots":`, h.Snapshots, appendStanding)
	return r.send(append(out, '}'))
}

// appendSubmission adds a submission as it was sent, so without the fields that it left out.
func appendSubmission(dst []byte, fields []board.Field, s *history.Submission) []byte {
	dst = appendString(appendTime(dst, `{"at":`, s.At), `,"outcome":`, s.Outcome)
	values := s.Values[:min(len(s.Values), len(fields))]
	if len(values) > 0 && values[0] != nil {
		dst = appendValue(append(dst, `,"score":`...), &fields[0], *values[0])
	}
	if len(fields) > 1 {
		dst = append(dst, `,"fields":{`...)
		before := ""
		for i, value := range values {
			if value != nil {
				dst, before = appendValue(append(appendString(dst, before, fields[i].Name), ':'), &fields[i], *value), ","
			}
		}
		dst = append(dst, '}')
	}
	dst = appendText(appendText(dst, `,"operator":`, string(s.Operator)), `,"partition":`, s.Partition)
	if dst = appendText(dst, `,"period":`, s.Period); len(s.Meta) > 0 {
		dst = append(append(dst, `,"meta":`...), s.Meta...)
	}
	return append(dst, '}')
}

func appendStanding(dst []byte, s service.Standing) []byte {
	dst = appendTable(openEntry(dst, s.Listing, s.Entries[0]), `,"total":`, s.Listing)
	if s.Snapshot != "" {
		dst = appendTime(appendString(dst, `,"snapshot":`, s.Snapshot), `,"taken_at":`, s.TakenAt)
	}
	return append(dst, '}')
}
