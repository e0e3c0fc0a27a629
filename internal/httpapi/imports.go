package httpapi

import "github.com/laurel/laurel/internal/service"

var chunkKeys = []string{"offset", "scores", "skip_bad", "done"}

func (b *body) chunk() (chunk service.Chunk, err error) {
	b.object("the body", chunkKeys, func(key string) {
		switch key {
		case "offset":
			chunk.Offset = b.integer(key)
		case "scores":
			b.scores()
		case "skip_bad":
			chunk.SkipBad = b.flag(key)
		case "done":
			chunk.Done = b.flag(key)
		}
	})
	chunk.Scores = b.submissions
	return chunk, b.finish()
}

func postImport(r *request) error {
	b, err := r.readBody()
	if err != nil {
		return err
	}
	chunk, err := b.chunk()
	if err != nil {
		return err
	}
	report, err := r.service.Import(r.ctx, r.caller, r.board(), string(r.ids[1]), &chunk)

	type refusedRow struct {
		Index int `json:"index"`
		reason
	}
	refused := make([]refusedRow, len(report.Refused))
	for i, refusal := range report.Refused {
		refused[i] = refusedRow{refusal.Index, r.explain(b.blame(refusal.Index, refusal.Err))}
	}
	return r.sendValue(object{
		"rows": report.Rows, "done": report.Done, "refused": refused,
		"applied": report.Applied, "unchanged": report.Unchanged, "duplicate": report.Duplicate, "dropped": report.Dropped, "held": report.Held,
	}, err)
}

func getImport(r *request) error {
	progress, err := r.service.ImportProgress(r.ctx, r.caller, r.board(), string(r.ids[1]))
	return r.sendValue(object{"rows": progress.Rows, "done": progress.Done}, err)
}

func deleteImport(r *request) error {
	return r.sendNothing(r.service.ForgetImport(r.ctx, r.caller, r.board(), string(r.ids[1])))
}
