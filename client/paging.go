package client

import (
	"iter"
	"net/http"
	"net/url"
)

// The most rows that a server takes or gives at once.
const (
	MaxBatch = 10_000
	MaxPage  = 1_000
)

func listRequest(path []string, cursor string) request {
	query := url.Values{}
	setInt(query, "limit", MaxPage)
	setText(query, "cursor", cursor)
	return request{method: http.MethodGet, path: path, query: query}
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
