package truth

import (
	"errors"
	"math"
	"slices"

	"github.com/laurel/laurel/internal/store/cluster/record"
)

const (
	// summaries owns the commits' summaries. Being the largest owner, it puts
	// the newest at the very end of the log, where a scan stops at once.
	summaries uint64 = math.MaxUint64

	partBytes = 256 << 10
	// maxTail is how many commits a node follows. Further behind, it starts afresh.
	maxTail = 2000
)

var (
	errEmptyLog = errors.New("laurel_log is empty: restore the database from a backup")
	errReadOnly = errors.New("the server is read-only, so it may lag: connect to the primary")
)

type logRecord struct {
	owner uint64
	data  []byte
}

func (s *Session) writeLog(seq uint64, records []logRecord) {
	var parts []logRecord
	var numbers []int
	for _, r := range records {
		number := 0
		for data := range slices.Chunk(r.data, partBytes) {
			parts, numbers = append(parts, logRecord{r.owner, data}), append(numbers, number)
			number++
		}
	}
	s.each(nil, `INSERT INTO laurel_log VALUES `, `,`, ``, len(parts), func(i int) {
		s.add(`(?,?,?,UNIX_TIMESTAMP(),?)`, parts[i].owner, seq, numbers[i], parts[i].data)
	})
}

// readLog runs a query for (part, data, @@read_only) and returns the records,
// their parts joined. A primary that was demoted keeps its connections, and
// must not be taken at its word for what the newest commit is.
func (s *Session) readLog(text string, args ...any) (records [][]byte) {
	s.query(func(f fields) {
		if readOnly := string(f[2]); readOnly != "0" && readOnly != "OFF" {
			s.fail(errReadOnly)
		}
		if f.int(0) == 0 || len(records) == 0 {
			records = append(records, nil)
		}
		last := &records[len(records)-1]
		*last = append(*last, f[1]...)
	}, text, args...)
	if s.Flush() != nil {
		return nil
	}
	return records
}

func parseAll[T any](s *Session, records [][]byte, parse func([]byte) (T, error)) []T {
	parsed := make([]T, len(records))
	for i, data := range records {
		var err error
		if parsed[i], err = parse(data); err != nil {
			s.fail(err)
			return nil
		}
	}
	return parsed
}

// Follow returns all commits after from. It reports false if from is not a
// recent commit of this database.
func (s *Session) Follow(from record.Mark) (commits []*record.Commit, ok bool) {
	records := s.readLog(`SELECT part, IF(seq=?, LEFT(data,?), data), @@read_only FROM laurel_log
		WHERE owner=? AND seq BETWEEN ? AND ? ORDER BY seq, part`,
		from.Seq, record.MarkLen, summaries, from.Seq, from.Seq+maxTail)
	if len(records) == 0 || len(records) > maxTail {
		return nil, false
	}
	if first, err := record.ParseMark(records[0]); err != nil || first != from {
		return nil, false
	}
	if slices.ContainsFunc(records[1:], redacted) {
		return nil, false
	}
	commits = parseAll(s, records[1:], record.ParseCommit)
	return commits, s.err == nil
}

// Head returns the state after the newest commit.
func (s *Session) Head() record.Head {
	var newest uint64
	s.query(func(f fields) { newest = f.uint(0) }, `SELECT MAX(seq) FROM laurel_log WHERE owner=?`, summaries)
	s.fail(s.Flush())
	if commits := s.commits(newest, newest); len(commits) > 0 {
		return commits[0].Head
	}
	s.fail(errEmptyLog)
	return record.Head{}
}

func (s *Session) commits(first, last uint64) []*record.Commit {
	return parseAll(s, slices.DeleteFunc(s.records(summaries, first, last), redacted), record.ParseCommit)
}

func (s *Session) records(owner, first, last uint64) [][]byte {
	return s.readLog(`SELECT part, data, @@read_only FROM laurel_log
		WHERE owner=? AND seq BETWEEN ? AND ? ORDER BY seq, part`, owner, first, last)
}

// MarkAt returns the mark of the commit with this sequence number, or the zero
// Mark if the log does not hold it.
func (s *Session) MarkAt(seq uint64) (mark record.Mark) {
	s.query(func(f fields) {
		var err error
		mark, err = record.ParseMark(f[0])
		s.fail(err)
	}, `SELECT LEFT(data,?) FROM laurel_log WHERE owner=? AND seq=? AND part=0`, record.MarkLen, summaries, seq)
	s.fail(s.Flush())
	return mark
}

// Changes returns the first few of a table's logged changes after a commit.
func (s *Session) Changes(table, after uint64) []*record.Change {
	last, size := after, 0
	s.query(func(f fields) {
		if size < tripBytes {
			last, size = f.uint(0), size+f.int(1)
		}
	}, `SELECT seq, LENGTH(data) FROM laurel_log WHERE owner=? AND seq>? ORDER BY seq, part LIMIT 100`, table, after)
	if s.Flush() != nil || last == after {
		return nil
	}
	return parseAll(s, s.records(table, after+1, last), record.ParseChange)
}
