package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
)

// BoardChange is what [Client.Apply] made of one definition.
type BoardChange struct {
	// Change is created, updated or unchanged, unless there is an Error.
	Change     string     `json:"change"`
	Definition Definition `json:"definition"`
	Error      *Error     `json:"error,omitempty"`
}

func (o DefineOptions) query() url.Values {
	return url.Values{"force": {strconv.FormatBool(o.Force)}, "dry_run": {strconv.FormatBool(o.DryRun)}}
}

// Apply defines several boards in one commit, from definitions that hold their ids. A derived
// board may come before its sources. If any of the changes has an Error, no board has changed.
func (c *Client) Apply(ctx context.Context, definitions []json.RawMessage, options DefineOptions) ([]BoardChange, error) {
	body := []byte(`{"boards":[`)
	for i, definition := range definitions {
		if i > 0 {
			body = append(body, ',')
		}
		body = append(body, definition...)
	}
	r := request{method: http.MethodPut, path: v1("boards"), query: options.query(), body: append(body, "]}"...)}
	reply, err := call[struct{ Results []BoardChange }](ctx, c, r)
	return reply.Results, err
}
