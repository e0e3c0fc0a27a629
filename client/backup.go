package client

import (
	"context"
	"io"
	"net/http"
)

// Backup copies one moment of the server's whole store to w, in the format that
// `laurel restore` reads. It does not verify the checksums, as `laurel backup` does.
func (c *Client) Backup(ctx context.Context, w io.Writer) error {
	return c.do(ctx, request{method: http.MethodGet, path: v1("backup")}, func(reply *http.Response) error {
		_, err := io.Copy(w, reply.Body)
		return err
	})
}
