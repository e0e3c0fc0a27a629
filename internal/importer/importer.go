// Package importer brings rows into a board, all or none, and each once.
//
// It first reads the whole source into a spool, checking each row with the
// board's own rules, then rehearses whatever depends on other rows, and only
// then sends. The server commits an import's progress together with its rows,
// under an id that is a hash of them, so the same rows resume where they stopped.
package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/scorefile"
)

// Source yields records as [scorefile.Reader] does.
type Source interface {
	Next() (*scorefile.Record, error)
}

// Stage is a part of an import, for reports of progress.
type Stage string

// The stages, in order.
const (
	Scanning Stage = "scanning"
	Reading  Stage = "reading"
	Checking Stage = "checking"
	Sending  Stage = "importing"
)

// Options adjust an import.
type Options struct {
	// Partition takes every row.
	Partition string
	// SkipBad imports the good rows of a source that has bad ones.
	SkipBad bool
	// Again applies rows that have been imported to the end before.
	Again bool
	// Skipped, if set, hears of each row that SkipBad leaves out.
	Skipped func(error)
	// Progress, if set, hears how many rows a stage has done. The total is -1 while it is unknown.
	Progress func(stage Stage, rows, total int)
}

// Summary says what an import did.
type Summary struct {
	// AlreadyDone says that nothing was sent, since an earlier run had finished.
	AlreadyDone bool `json:"already_done"`
	// Earlier is the number of rows that earlier runs had sent.
	Earlier   int `json:"earlier"`
	Applied   int `json:"applied"`
	Unchanged int `json:"unchanged"`
	Duplicate int `json:"duplicate"`
	Dropped   int `json:"dropped"`
	Held      int `json:"held"`
	Skipped   int `json:"skipped"`
}

// Importer is one import into one board.
type Importer struct {
	board   client.Board
	rules   *board.Rules
	options Options
	// operator overrides the board's, if set.
	operator board.Operator
	// unit is what a record's Line counts.
	unit string

	summary Summary
	bad     BadRows
}

// New reads the board's definition.
func New(ctx context.Context, b client.Board, options Options) (*Importer, error) {
	served, err := b.Definition(ctx)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(served)
	if err != nil {
		return nil, err
	}
	definition, err := board.ParseDefinition(text)
	if err != nil {
		return nil, err
	}
	rules, err := board.Compile(definition)
	if err != nil {
		return nil, err
	}
	if options.Partition != "" {
		if err := rules.CheckPartition(options.Partition); err != nil {
			return nil, fmt.Errorf("--partition: %w", err)
		}
	}
	if options.Skipped == nil {
		options.Skipped = func(error) {}
	}
	if options.Progress == nil {
		options.Progress = func(Stage, int, int) {}
	}
	return &Importer{board: b.Compare("none"), rules: rules, options: options, unit: "line"}, nil
}

// Fields returns the board's fields, as a file's reader needs them.
func (im *Importer) Fields() []scorefile.Field {
	fields := make([]scorefile.Field, len(im.rules.Fields))
	for i, f := range im.rules.Fields {
		fields[i] = scorefile.Field{Name: f.Name, Thousandths: f.Type == board.Float || f.Decimals >= 3}
	}
	return fields
}

// Adds reports whether a row that is imported twice counts twice.
func (im *Importer) Adds() bool {
	return slices.ContainsFunc(im.rules.Criteria, func(f board.Field) bool { return im.adds(&f) })
}

// Run imports the source. It may be called once.
func (im *Importer) Run(ctx context.Context, source Source) (Summary, error) {
	rows, err := newSpool(len(im.rules.Fields))
	if err != nil {
		return Summary{}, err
	}
	defer rows.Close()
	err = im.run(ctx, source, rows)
	return im.summary, err
}

func (im *Importer) run(ctx context.Context, source Source, rows *spool) error {
	found, err := im.read(ctx, source, rows)
	if err != nil {
		return err
	}
	if im.bad.Count > 0 {
		return &im.bad
	}
	if rows.rows == 0 {
		return nil
	}
	progress, err := im.board.ImportProgress(ctx, found.id)
	if err != nil {
		return err
	}
	// An unfinished import is always resumed, or its first rows would count twice.
	anew := progress.Done && im.options.Again
	if !anew {
		im.summary.Earlier, im.summary.AlreadyDone = progress.Rows, progress.Done
	}
	if im.summary.AlreadyDone {
		return nil
	}
	if !im.options.SkipBad {
		if err := im.rehearse(ctx, rows, found); err != nil {
			return err
		}
		if im.bad.Count > 0 {
			im.bad.Earlier = im.summary.Earlier
			return &im.bad
		}
	}
	if anew {
		if err := im.board.ForgetImport(ctx, found.id); err != nil {
			return err
		}
	}
	return im.send(ctx, rows, found.id)
}

// reject skips a bad row, or holds it against the whole import.
func (im *Importer) reject(line int, err error) {
	if im.options.SkipBad {
		im.summary.Skipped++
		im.options.Skipped(err)
	} else {
		im.bad.add(line, err)
	}
}

// rowError places a refusal by the board.
func (im *Importer) rowError(line int, member []byte, err error) error {
	if board.CheckID("member", member) != nil { // err shows it
		return fmt.Errorf("%s %d: %w", im.unit, line, err)
	}
	return fmt.Errorf("%s %d, member %.60q: %w", im.unit, line, member, err)
}

// BadRows is the error of an import that sent nothing because of them.
type BadRows struct {
	Count int
	// Earlier is the number of rows that an earlier run had imported.
	Earlier int
	first   []badRow // in order of line
}

type badRow struct {
	line int
	err  error
}

func (b *BadRows) add(line int, err error) {
	const shown = 10
	b.Count++
	if at, _ := slices.BinarySearchFunc(b.first, line, func(r badRow, line int) int { return cmp.Compare(r.line, line) }); at < shown {
		b.first = slices.Insert(b.first, at, badRow{line, err})[:min(len(b.first)+1, shown)]
	}
}

func (b *BadRows) Error() string {
	var text strings.Builder
	if text.WriteString("nothing was imported"); b.Earlier > 0 {
		fmt.Fprintf(&text, " beyond the %d rows of an earlier run", b.Earlier)
	}
	if b.Count == 1 {
		text.WriteString(", because of a bad row (--skip-bad imports the others):")
	} else {
		fmt.Fprintf(&text, ", because of %d bad rows (--skip-bad imports the others):", b.Count)
	}
	for _, row := range b.first {
		fmt.Fprintf(&text, "\n  %v", row.err)
	}
	if more := b.Count - len(b.first); more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}
