package httpapi

import (
	"cmp"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/service"
)

func (r *request) readDefinitions() (*body, service.PutOptions, error) {
	force, forceErr := r.query.flag("force")
	dryRun, dryRunErr := r.query.flag("dry_run")
	opts := service.PutOptions{Force: force, DryRun: dryRun}
	if err := cmp.Or(forceErr, dryRunErr); err != nil {
		return nil, opts, err
	}
	b, err := r.readBody()
	return b, opts, err
}

func putBoards(r *request) error {
	b, opts, err := r.readDefinitions()
	if err != nil {
		return err
	}
	var texts [][]byte
	err = b.requiredList("boards", func() {
		b.list("boards", func(int) { texts = append(texts, b.document("each of boards", 2)) })
	})
	if err != nil {
		return err
	}
	changes, err := r.service.PutBoards(r.ctx, r.caller, texts, opts)
	results, applied := make([]object, len(changes)), !opts.DryRun
	for i, change := range changes {
		if results[i] = (object{"change": change.Change, "definition": change.Definition}); change.Err != nil {
			results[i], applied = object{"error": r.explain(change.Err)}, false
		}
	}
	return r.sendValue(object{"applied": applied, "results": results}, err)
}

func putBoard(r *request) error {
	b, opts, err := r.readDefinitions()
	if err != nil {
		return err
	}
	text := b.document("the definition", 0)
	if text == nil {
		b.refuse("the definition must be a JSON object")
	}
	if err := b.finish(); err != nil {
		return err
	}
	return r.sendStored(r.service.PutBoard(r.ctx, r.caller, r.board(), text, opts))
}

func getBoard(r *request) error {
	return r.sendValue(r.service.Board(r.ctx, r.caller, r.board()))
}

func deleteBoard(r *request) error {
	return r.sendNothing(r.service.DeleteBoard(r.ctx, r.caller, r.board()))
}

func listBoards(r *request) error {
	return sendPage(r, "boards", asIs, func(cursor string, limit int) ([]board.Definition, string, error) {
		return r.service.Boards(r.ctx, r.caller, cursor, limit)
	})
}
