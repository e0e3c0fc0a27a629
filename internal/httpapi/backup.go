package httpapi

import (
	"io"

	"github.com/laurel/laurel/internal/backup"
)

func getBackup(r *request) error {
	snapshot, err := r.service.Backup(r.ctx, r.caller)
	if err != nil {
		return err
	}
	ctx := r.server.ctx
	r.sendDownload("a backup", "application/octet-stream", snapshot, func(w io.Writer) error { return backup.Write(ctx, snapshot, w) })
	return nil
}
