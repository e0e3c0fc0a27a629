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
	return c.open(ctx, request{method: http.MethodGet, path: v1("backup")})
}
