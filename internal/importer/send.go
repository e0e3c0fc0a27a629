package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/scorefile"
)

// chunkBytes is where a chunk's body is closed. It leaves room for one more row.
const chunkBytes = limit.BodyBytes - 64<<10

// chunk is one request's rows.
type chunk struct {
	client.ImportChunk
	lines []int
	// values backs the Fields of the scores.
	values client.Values
	// size is at least that of the scores in JSON.
	size int
}

// send sends the rows that earlier runs have not, and prepares the next chunk
// while the server works on one.
func (im *Importer) send(ctx context.Context, rows *spool, id string) error {
	full, free := make(chan *chunk), make(chan *chunk, 2)
	for range cap(free) {
		free <- new(chunk)
	}
	sent := im.summary.Earlier
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(full)
		return im.prepare(ctx, rows, free, full)
	})
	group.Go(func() error {
		for c := range full {
			im.options.Progress(Sending, sent, rows.rows)
			if err := im.sendChunk(ctx, id, c); err != nil {
				return err
			}
			sent += len(c.Scores)
			free <- c
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return &Stopped{Sent: sent, Total: rows.rows, Err: err}
	}
	return nil
}

// Stopped is the error of an import that had begun to send. The chunk that was
// under way may have been taken too.
type Stopped struct {
	Sent, Total int
	Err         error
}

func (s *Stopped) Error() string { return s.Err.Error() }

func (s *Stopped) Unwrap() error { return s.Err }

func (im *Importer) prepare(ctx context.Context, rows *spool, free <-chan *chunk, full chan<- *chunk) error {
	var c *chunk
	offset := -1
	for record, err := range rows.all() {
		if err != nil {
			return err
		}
		if offset++; offset < im.summary.Earlier {
			continue
		}
		if c == nil {
			select {
			case c = <-free:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
			c.Offset, c.SkipBad, c.Scores, c.lines, c.values, c.size = offset, im.options.SkipBad, c.Scores[:0], c.lines[:0], c.values[:0], 0
		}
		im.addRow(c, record)
		if c.Done = offset == rows.rows-1; c.Done || len(c.Scores) == limit.BatchRows || c.size >= chunkBytes {
			select {
			case full <- c:
				c = nil
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
	}
	return nil
}

func (im *Importer) addRow(c *chunk, r *scorefile.Record) {
	// A row's keys, time and punctuation, and those of one field. Escapes at
	// most double an id, which has no control characters.
	const rowOverhead, fieldOverhead = 160, 8

	s := client.Submission{
		Member: string(r.Member), Partition: string(r.Partition), ID: string(r.ID),
		At: r.At, Meta: bytes.Clone(r.Meta), Operator: client.Operator(im.operator),
	}
	c.size += rowOverhead + 2*(len(r.Member)+len(r.Partition)+len(r.ID)) + len(r.Meta)
	if len(r.Values) == 1 {
		s.Score = client.Number(r.Values[0])
		c.size += len(s.Score)
	} else {
		start := len(c.values)
		for i, number := range r.Values {
			if name := im.rules.Fields[i].Name; len(number) > 0 {
				c.values = append(c.values, client.Value{Field: name, Number: client.Number(number)})
				c.size += fieldOverhead + 2*len(name) + len(number)
			}
		}
		s.Fields = c.values[start:]
	}
	c.Scores, c.lines = append(c.Scores, s), append(c.lines, r.Line)
}

func (im *Importer) sendChunk(ctx context.Context, id string, c *chunk) error {
	result, err := im.board.Import(ctx, id, c.ImportChunk)
	if err != nil {
		return err
	}
	for _, refused := range result.Refused {
		if refused.Index < 0 || refused.Index >= len(c.Scores) {
			return fmt.Errorf("the server refused row %d of a chunk of %d", refused.Index, len(c.Scores))
		}
		member, line := c.Scores[refused.Index].Member, c.lines[refused.Index]
		if member == "" {
			continue // it only holds the place of a row that was skipped in reading
		}
		err := im.rowError(line, []byte(member), errors.New(refused.Detail))
		if !c.SkipBad {
			return fmt.Errorf("the server refused %w (--skip-bad imports the rest without it)", err)
		}
		im.reject(line, err)
	}
	im.summary.Applied += result.Applied
	im.summary.Unchanged += result.Unchanged
	im.summary.Duplicate += result.Duplicate
	im.summary.Dropped += result.Dropped
	im.summary.Held += result.Held
	return nil
}
