package client

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"net/url"
)

// The most rows that a server takes or gives at once.
const (
	MaxBatch = 10_000
	MaxPage  = 1_000
)

// list yields the items of a route whose pages hold them under key.
func list[T any](ctx context.Context, c *Client, r request, key string) iter.Seq2[T, error] {
	return pages(func(cursor string) (items []T, next string, err error) {
		paged := r
		paged.query = url.Values{}
		maps.Copy(paged.query, r.query)
		setInt(paged.query, "limit", MaxPage)
		setText(paged.query, "cursor", cursor)
		page, err := call[map[string]json.RawMessage](ctx, c, paged)
		if err == nil {
			err = errors.Join(json.Unmarshal(page[key], &items), json.Unmarshal(page["next"], &next))
		}
		return items, next, err
	})
}

// pages yields the items of successive pages. An error is the last thing yielded.
func pages[T any](fetch func(cursor string) (items []T, next string, err error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for cursor := ""; ; {
			items, next, err := fetch(cursor)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if cursor = next; cursor == "" {
				return
			}
		}
	}
}
