package importer

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/scorefile"
)

func TestSorterKeepsTheLastScoreAcrossRuns(t *testing.T) {
	s := &sorter{descending: true, runRows: 3}
	defer s.runs.close()
	for i, member := range strings.Split("bbaacbdca", "") {
		if err := s.add(member, fmt.Sprint(i)); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	source, err := s.merge()
	for err == nil {
		var record *scorefile.Record
		if record, err = source.Next(); err == nil {
			got = append(got, fmt.Sprintf("%s%s", record.Member, record.Values[0]))
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	if want := []string{"d6", "c7", "b5", "a8"}; !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}
