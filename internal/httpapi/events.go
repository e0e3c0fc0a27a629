package httpapi

import (
	"cmp"

	"github.com/go-faster/jx"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/events"
	"github.com/laurel/laurel/internal/limit"
)

var eventRoutes = []route{on("POST /v1/events", access.Writer, postEvents)}

func postEvents(r *request) error {
	b, err := r.readBody()
	if err != nil {
		return err
	}
	if b.json.Next() == jx.Array {
		return postEventList(r, b)
	}
	event, malformed := events.Parse(b.raw())
	if err := cmp.Or(b.finish(), malformed); err != nil {
		return err
	}
	results, err := r.service.SubmitEvents(r.ctx, r.caller, []events.Event{event})
	if err != nil {
		return err
	}
	if results[0].Err != nil {
		return results[0].Err
	}
	return r.send(r.appendEventResult(r.out[:0], &results[0]))
}

func postEventList(r *request, b *body) error {
	const shortEvent = 100 // bytes
	batch := make([]events.Event, 0, min(len(b.input)/shortEvent, limit.BatchRows))
	malformed := map[int]error{}
	b.list("the body", func(index int) {
		if event, err := events.Parse(b.raw()); err != nil {
			malformed[index] = err
		} else {
			batch = append(batch, event)
		}
	})
	if err := b.finish(); err != nil {
		return err
	}
	results, err := r.service.SubmitEvents(r.ctx, r.caller, batch)
	if err != nil {
		return err
	}

	out := r.out[:0]
	out = append(out, `{"results":[`...)
	for i := range len(batch) + len(malformed) {
		if i > 0 {
			out = append(out, ',')
		}
		result := events.Result{Err: malformed[i]}
		if result.Err == nil {
			result, results = results[0], results[1:]
		}
		out = r.appendEventResult(out, &result)
	}
	return r.send(append(out, "]}"...))
}

func (r *request) appendEventResult(out []byte, result *events.Result) []byte {
	if result.Err != nil {
		return append(r.appendRefusal(append(out, '{'), result.Err), '}')
	}
	out = append(appendString(out, `{"outcome":`, result.Outcome), `,"boards":[`...)
	for i := range result.Boards {
		if i > 0 {
			out = append(out, ',')
		}
		effect := &result.Boards[i]
		if out = appendString(out, `{"board":`, effect.Board); effect.Err != nil {
			out = r.appendRefusal(append(out, ','), effect.Err)
		} else {
			out = appendText(appendString(out, `,"member":`, effect.Member), `,"partition":`, effect.Partition)
			out = appendString(out, `,"outcome":`, effect.Outcome)
		}
		out = append(out, '}')
	}
	return append(out, "]}"...)
}
