package service

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scores"
	"github.com/laurel/laurel/internal/store"
)

// Progress is how far an import has come. It commits with the rows that it
// counts and lasts as long as the board, so no row can count twice.
type Progress struct {
	Rows int
	Done bool
}

// Chunk is consecutive rows of an import.
type Chunk struct {
	// Offset is the number of the import's rows that come before these.
	Offset int
	Scores []board.Submission
	// SkipBad passes over refused rows. Without it, one refusal undoes the chunk.
	SkipBad bool
	// Done marks the last chunk.
	Done bool
}

// ChunkReport says what a chunk did.
type ChunkReport struct {
	Progress
	Applied, Unchanged, Duplicate, Dropped, Held int
	Refused                                      []Refusal
}

// Refusal is a refused row, by its index in the chunk.
type Refusal struct {
	Index int
	Err   error
}

var errChunkRefused = errors.New("chunk refused")

// Import applies a chunk, unless it has been applied already.
func (s *Service) Import(ctx context.Context, c Caller, boardID, importID string, chunk *Chunk) (report ChunkReport, err error) {
	err = cmp.Or(board.CheckID("import id", importID), checkRows("scores", len(chunk.Scores)), checkRange("offset", chunk.Offset, 0, math.MaxInt/2))
	if err != nil {
		return report, err
	}
	err = s.edit(ctx, c, access.Writer, boardID, func(w *scores.Writer) error {
		before := progressOf(w.Tx, &w.Board, importID)
		after := Progress{Rows: chunk.Offset + len(chunk.Scores), Done: chunk.Done}
		report = ChunkReport{Progress: before}
		switch {
		case after.Rows <= before.Rows && (chunk.Offset < before.Rows || before.Done):
			return nil
		case before.Done:
			return problem.New(problem.Conflict, "import %q is done: forget it, or use another id, to import again", importID)
		case chunk.Offset != before.Rows:
			return problem.New(problem.Conflict, "import %q stands at row %d, but this chunk starts at %d", importID, before.Rows, chunk.Offset)
		}

		w.Passive = true
		submitAll(w, chunk.Scores, report.count)
		if len(report.Refused) > 0 && !chunk.SkipBad {
			report = ChunkReport{Progress: before, Refused: report.Refused}
			return errChunkRefused
		}
		report.Progress = after
		w.Tx.Put(importKey(&w.Board, importID), after.encode())
		w.Board.NoteImport(w.Tx)
		return nil
	})
	if errors.Is(err, errChunkRefused) {
		err = nil
	}
	return report, err
}

func (r *ChunkReport) count(index int, v Verdict) {
	switch v.Outcome {
	case scores.Applied:
		r.Applied++
	case scores.Unchanged:
		r.Unchanged++
	case scores.Duplicate:
		r.Duplicate++
	case scores.Dropped:
		r.Dropped++
	case scores.Held:
		r.Held++
	default:
		r.Refused = append(r.Refused, Refusal{Index: index, Err: v.Err})
	}
}

// ImportProgress returns how far an import has come. An unknown one has not started.
func (s *Service) ImportProgress(ctx context.Context, c Caller, boardID, importID string) (progress Progress, err error) {
	if err := board.CheckID("import id", importID); err != nil {
		return progress, err
	}
	err = s.inspect(ctx, c, access.Writer, boardID, func(r store.Reader, b *catalog.Board) error {
		progress = progressOf(r, b, importID)
		return nil
	})
	return progress, err
}

// ForgetImport lets an import's id be used anew. Its entries stay.
func (s *Service) ForgetImport(ctx context.Context, c Caller, boardID, importID string) error {
	if err := board.CheckID("import id", importID); err != nil {
		return err
	}
	return s.edit(ctx, c, access.Writer, boardID, func(w *scores.Writer) error {
		w.Tx.Delete(importKey(&w.Board, importID))
		return nil
	})
}

func importKey(b *catalog.Board, importID string) store.Key {
	return b.Key(store.Imports).Text(importID)
}

func progressOf(r store.Reader, b *catalog.Board, importID string) Progress {
	record := r.Get(importKey(b, importID))
	if record == nil {
		return Progress{}
	}
	return Progress{Rows: int(binary.BigEndian.Uint64(record)), Done: record[8] != 0}
}

func (p Progress) encode() []byte {
	record := binary.BigEndian.AppendUint64(nil, uint64(p.Rows))
	if p.Done {
		return append(record, 1)
	}
	return append(record, 0)
}
