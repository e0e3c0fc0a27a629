package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
)

// Export yields every entry as of one moment, in rank order. On a partitioned
// board it goes through all partitions unless b names one. If the stream breaks
// off, the last thing yielded is an error.
func (b Board) Export(ctx context.Context) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		r := b.tableRequest(http.MethodGet, "export")
		setText(r.query, "compare", b.compare)
		err := b.client.do(ctx, r, func(reply *http.Response) error {
			return readExport(reply.Body, yield)
		})
		if err != nil {
			yield(Entry{}, err)
		}
	}
}

func readExport(body io.Reader, yield func(Entry, error) bool) error {
	decoder := json.NewDecoder(body)
	for count := 0; ; count++ {
		var line struct {
			Entry
			End   bool
			Total int
		}
		err := decoder.Decode(&line)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		switch {
		case err != nil:
			return fmt.Errorf("the export broke off after %d entries: %w", count, err)
		case line.End && line.Total != count:
			return fmt.Errorf("the export held %d of %d entries", count, line.Total)
		case line.End, !yield(line.Entry, nil):
			return nil
		}
	}
}

// ImportProgress says how far an import has come. The server commits it
// together with the rows, so an import can resume without counting a row twice.
type ImportProgress struct {
	// Rows is the number of submissions consumed, and so the next chunk's Offset.
	Rows int  `json:"rows"`
	Done bool `json:"done"`
}

// ImportChunk is a run of up to [MaxBatch] consecutive rows of an import.
type ImportChunk struct {
	// Offset is the number of rows in the chunks before this one.
	Offset int
	Scores []Submission
	// SkipBad applies the other rows when one is refused. Without it, a refused
	// row undoes the whole chunk.
	SkipBad bool
	// Done marks the last chunk.
	Done bool
}

// ImportResult is the progress after a chunk, and what its rows did. The counts
// are zero for a chunk that had been taken before, perhaps in a retry.
type ImportResult struct {
	ImportProgress
	Applied   int          `json:"applied"`
	Unchanged int          `json:"unchanged"`
	Duplicate int          `json:"duplicate"`
	Dropped   int          `json:"dropped"`
	Held      int          `json:"held"`
	Refused   []RefusedRow `json:"refused"`
}

// RefusedRow names a row of a chunk that the server refused.
type RefusedRow struct {
	// Index is the row's place in the chunk's Scores.
	Index  int    `json:"index"`
	Code   Code   `json:"code"`
	Detail string `json:"detail"`
}

// ImportProgress returns the progress of an import, which is zero if the id is unknown.
func (b Board) ImportProgress(ctx context.Context, id string) (ImportProgress, error) {
	return call[ImportProgress](ctx, b.client, b.request(http.MethodGet, "imports", id))
}

// Import sends one chunk of the import with the given id. A chunk that was
// taken before changes nothing, and one that does not follow on is [ErrConflict].
func (b Board) Import(ctx context.Context, id string, chunk ImportChunk) (ImportResult, error) {
	body, err := b.scoresBody(chunk.Scores, "")
	if err = cmp.Or(b.checkWritable(), err); err != nil {
		return ImportResult{}, err
	}
	r := b.request(http.MethodPost, "imports", id)
	r.body = fmt.Appendf(body, `,"offset":%d,"skip_bad":%t,"done":%t}`, chunk.Offset, chunk.SkipBad, chunk.Done)
	return call[ImportResult](ctx, b.client, r)
}

// ForgetImport drops an import's progress, so that its id can start anew. The scores stay.
func (b Board) ForgetImport(ctx context.Context, id string) error {
	return b.client.remove(ctx, b.request(http.MethodDelete, "imports", id))
}
