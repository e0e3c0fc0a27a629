package httpapi

import (
	"context"
	"io"

	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
)

func getExport(r *request) error {
	export, err := r.service.Export(r.ctx, r.caller, r.address())
	if err != nil {
		return err
	}
	ctx := r.server.ctx
	r.sendDownload("an export", "application/jsonl", export, func(w io.Writer) error { return writeExport(ctx, export, w) })
	return nil
}

func writeExport(ctx context.Context, export *service.Export, w io.Writer) error {
	var lines []byte
	total := 0
	err := export.Each(ctx, func(l *standings.Listing) error {
		total += len(l.Entries)
		for _, entry := range l.Entries {
			if lines = append(openEntry(lines, l, entry), "}\n"...); len(lines) < progressBytes {
				continue
			}
			if _, err := w.Write(lines); err != nil {
				return err
			}
			lines = lines[:0]
		}
		return nil
	})
	if err == nil {
		_, err = w.Write(append(appendInt(lines, `{"end":true,"total":`, total), "}\n"...))
	}
	return err
}
