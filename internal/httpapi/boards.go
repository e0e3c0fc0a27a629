package httpapi

import (
	"cmp"
	"net/http"

	"github.com/laurel/laurel/internal/service"
)

func putBoard(r *request) error {
	force, forceErr := r.query.flag("force")
	dryRun, dryRunErr := r.query.flag("dry_run")
	if err := cmp.Or(forceErr, dryRunErr); err != nil {
		return err
	}
	b, err := r.readBody()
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
	definition, created, err := r.service.PutBoard(r.ctx, r.caller, r.board(), text, service.PutOptions{Force: force, DryRun: dryRun})
	if err = r.sendValue(definition, err); err == nil && created {
		r.http.SetStatusCode(http.StatusCreated)
	}
	return err
}

func getBoard(r *request) error {
	return r.sendValue(r.service.Board(r.ctx, r.caller, r.board()))
}

func deleteBoard(r *request) error {
	return r.sendNothing(r.service.DeleteBoard(r.ctx, r.caller, r.board()))
}

func listBoards(r *request) error {
	limit, err := r.query.integer("limit", defaultLimit)
	if err != nil {
		return err
	}
	boards, next, err := r.service.Boards(r.ctx, r.caller, string(r.query.bytes("cursor")), limit)
	return r.sendValue(object{"boards": boards, "next": orNull(next)}, err)
}

func listPartitions(r *request) error {
	limit, err := r.query.integer("limit", defaultLimit)
	if err != nil {
		return err
	}
	partitions, next, err := r.service.Partitions(r.ctx, r.caller, service.Address{Board: r.board()}, string(r.query.bytes("cursor")), limit)
	items := make([]object, len(partitions))
	for i, p := range partitions {
		items[i] = object{"id": p.ID, "total": p.Total}
	}
	return r.sendValue(object{"partitions": items, "next": orNull(next)}, err)
}

func deletePartition(r *request) error {
	return r.sendNothing(r.service.WipePartition(r.ctx, r.caller, service.Address{Board: r.board(), Partition: string(r.ids[1])}))
}

func orNull(cursor string) any {
	if cursor == "" {
		return nil
	}
	return cursor
}
