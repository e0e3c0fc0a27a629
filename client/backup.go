package client

import (
	"context"
	"io"
	"net/http"
)

// Backup opens a stream of one moment of the server's whole store, which the
// caller closes. It is what `laurel restore` reads. Its checksums are not
// verified here; `laurel backup` does that.
func (c *Client) Backup(ctx context.Context) (io.ReadCloser, error) {
	var stream io.ReadCloser
	err := c.do(ctx, request{method: http.MethodGet, path: v1("backup")}, func(reply *http.Response) error {
		stream, reply.Body = reply.Body, http.NoBody
		return nil
	})
	return stream, err
}
