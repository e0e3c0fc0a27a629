package httpapi

import (
	"fmt"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/standings"
)

func BenchmarkDecodeChunk(b *testing.B) {
	text := []byte(`{"offset":0,"scores":[`)
	for i := range limit.BatchRows {
		text = fmt.Appendf(text, `{"member":"player:%012d","score":%d},`, i, i*7919)
	}
	chunk := &body{received: append(text[:len(text)-1], "]}"...)}
	b.ReportAllocs()
	for b.Loop() {
		chunk.reset()
		must(chunk.chunk())
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*limit.BatchRows), "ns/row")
}

func BenchmarkEncodeTop100(b *testing.B) {
	l := &standings.Listing{Rules: must(board.Compile(board.Definition{}))}
	for i := range 100 {
		at := time.Now().UnixNano()
		entry := board.Entry{Score: board.Score{board.Value(1e9 - i)}, At: at, Newest: at}
		l.Entries = append(l.Entries, standings.Entry{Rank: i + 1, Row: l.Rules.AppendRow(nil, fmt.Appendf(nil, "player:%012d", i), &entry)})
	}
	var out []byte
	b.ReportAllocs()
	for b.Loop() {
		out = appendEntries(out[:0], l)
	}
}
