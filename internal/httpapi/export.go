package httpapi

import (
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
)

func getExport(r *request) error {
	export, err := r.service.Export(r.ctx, r.caller, r.address())
	if err != nil {
		return err
	}
	setHeaders(r.http, http.StatusOK, "application/jsonl")
	r.http.SetBodyStream(&exportStream{Export: export, server: r.server, conn: r.http.Conn()}, chunked)
	return nil
}

// exportStream is written, and then closed, by fasthttp after the handler has
// returned. A failure cuts the connection before the last line.
type exportStream struct {
	*service.Export
	server *Server
	conn   net.Conn
}

// SupportsBodyWriteTo has fasthttp call WriteTo in place of Read.
func (*exportStream) SupportsBodyWriteTo() bool { return true }

func (*exportStream) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (e *exportStream) WriteTo(w io.Writer) (written int64, err error) {
	var lines []byte
	// Each part has its own deadline, so only a client that stops reading is cut off.
	flush := func() error {
		if err := e.conn.SetWriteDeadline(time.Now().Add(e.server.opts.StallTimeout)); err != nil {
			return err
		}
		n, err := w.Write(lines)
		written, lines = written+int64(n), lines[:0]
		return err
	}
	total := 0
	err = e.Each(e.server.ctx, func(l *standings.Listing) error {
		total += len(l.Entries)
		for _, entry := range l.Entries {
			if lines = append(openEntry(lines, l, entry), "}\n"...); len(lines) < progressBytes {
				continue
			}
			if err := flush(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		e.server.opts.Logger.Warn("an export broke off", "error", err)
		return written, err
	}
	lines = append(appendInt(lines, `{"end":true,"total":`, total), "}\n"...)
	err = flush()
	return written, err
}
