package httpapi

import (
	"cmp"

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
	return r.sendStored(r.service.PutBoard(r.ctx, r.caller, r.board(), text, service.PutOptions{Force: force, DryRun: dryRun}))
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

func describePartition(p service.Partition) object {
	return object{"id": p.ID, "total": p.Total, "closed": p.Closed}
}

func listPartitions(r *request) error {
	return sendPage(r, "partitions", describePartition, func(cursor string, limit int) ([]service.Partition, string, error) {
		return r.service.Partitions(r.ctx, r.caller, r.address(), cursor, limit)
	})
}

// partitionAddress is the address of a route that has the partition in its path.
func (r *request) partitionAddress() service.Address {
	at := r.address()
	at.Partition = string(r.ids[1])
	return at
}

func deletePartition(r *request) error {
	return r.sendNothing(r.service.WipePartition(r.ctx, r.caller, r.partitionAddress()))
}

func orNull(cursor string) any {
	if cursor == "" {
		return nil
	}
	return cursor
}
