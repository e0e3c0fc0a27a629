package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/scorefile"
	"github.com/laurel/laurel/internal/strictjson"
)

// reportEvery is the number of rows between reports of progress, and between
// looks at whether the import was cancelled.
const reportEvery = 1 << 14

// findings is what reading all the rows tells about them.
type findings struct {
	id         string
	requestIDs bool
	reach      reach
}

// parser puts records to the board's rules.
type parser struct {
	rules      *board.Rules
	names      [][]byte
	submission board.Submission
	update     board.Update
}

func (im *Importer) newParser() *parser {
	p := &parser{rules: im.rules, submission: board.Submission{Operator: im.operator}}
	for _, field := range im.rules.Fields {
		p.names = append(p.names, []byte(field.Name))
	}
	return p
}

// parse returns an update that is valid until the next call.
func (p *parser) parse(r *scorefile.Record, now int64) (*board.Update, error) {
	s := &p.submission
	s.Member, s.At, s.Dated, s.Meta, s.RequestID, s.Fields = r.Member, r.At, r.Dated, r.Meta, nil, s.Fields[:0]
	if len(r.ID) > 0 {
		s.RequestID = r.ID
	}
	for i, number := range r.Values {
		if len(number) > 0 {
			s.Fields = append(s.Fields, board.NamedNumber{Name: p.names[i], Number: number})
		}
	}
	if s.Partition != string(r.Partition) {
		s.Partition = string(r.Partition)
	}
	if err := p.rules.Parse(s, now, &p.update); err != nil {
		return nil, err
	}
	if len(r.Meta) > 0 {
		if err := strictjson.CheckMeta(r.Meta); err != nil {
			return nil, err
		}
	}
	if p.rules.League != nil && s.Partition == "" {
		return &p.update, nil // the league chooses a cohort
	}
	err := p.rules.CheckPartition(s.Partition)
	if err != nil && s.Partition == "" {
		err = fmt.Errorf("%w with --partition, or its column with --map partition=COLUMN", err)
	}
	return &p.update, err
}

// read fills rows from the source, and rejects those that are bad on their own.
func (im *Importer) read(ctx context.Context, source Source, rows *spool) (*findings, error) {
	var (
		found     findings
		content   []byte
		hash      = xxh3.New()
		parser    = im.newParser()
		partition = []byte(im.options.Partition)
		now       int64
	)
	_, _ = hash.WriteString(string(im.operator)) // a hash cannot fail
	for count := 0; ; count++ {
		if count%reportEvery == 0 {
			if err := context.Cause(ctx); err != nil {
				return nil, err
			}
			im.options.Progress(Reading, count, -1)
			now = time.Now().UnixNano()
		}
		record, err := source.Next()
		if err != nil {
			if bad, ok := errors.AsType[*scorefile.RowError](err); ok {
				im.reject(bad.Line, bad)
				continue
			}
			if errors.Is(err, io.EOF) {
				found.id = fmt.Sprintf("%x", hash.Sum128().Bytes())
				return &found, nil
			}
			return nil, err
		}
		if len(record.Partition) == 0 {
			record.Partition = partition
		}
		content = appendContent(content[:0], record)
		_, _ = hash.Write(content)

		update, err := parser.parse(record, now)
		if err == nil && len(partition) > 0 && string(record.Partition) != string(partition) {
			err = fmt.Errorf("the row names the partition %q and --partition another: --map partition= ignores the column", record.Partition)
		}
		if err != nil {
			im.reject(record.Line, im.rowError(record.Line, record.Member, err))
			// The rules or the clock may judge otherwise when the import resumes.
			// An empty record keeps the row's place, so that the offsets still hold.
			record = &scorefile.Record{Line: record.Line}
		} else {
			found.requestIDs = found.requestIDs || len(record.ID) > 0
			found.reach.add(im, record.Partition, update)
		}
		if err := rows.add(record); err != nil {
			return nil, err
		}
	}
}
