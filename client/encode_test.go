package client

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"testing"
	"time"
	"unicode/utf8"
)

func FuzzSubmissionReadsBack(f *testing.F) {
	for _, number := range []string{"0", "-0.50", "9007199254740993", "1e-7", "007", "1.", "-", "1 ", "1e5 ", "-inf", `1,"id":"x"`} {
		f.Add("a\"b\\c\x00\n玩家😀", number)
	}
	f.Fuzz(func(t *testing.T, text, number string) {
		if !utf8.ValidString(text + "." + number) {
			t.Skip("encoding/json cannot read this back")
		}
		type wire struct {
			Member, ID, Partition string
			Score                 Number
			Fields                Values
		}
		want := wire{text, text, text, Number(number), Values{{"z", Number(number)}, {text, "1"}}}
		body, err := appendSubmission(nil, &Submission{Member: text, ID: text, Partition: text, Score: want.Score, Fields: want.Fields}, "", 0)
		var got wire
		if err != nil || json.Unmarshal(body, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s read back as %+v; error: %v", body, got, err)
		}
	})
}

func TestNumberForms(t *testing.T) {
	for n, want := range map[Number]string{
		Int(math.MinInt64): "-9223372036854775808",
		Float(0.1):         "0.1",
		Float(1e21):        "1000000000000000000000",
		"61.250":           "61.250",
		"2E+3":             "2E+3",
		"inf":              `"inf"`,
		"007":              `"007"`,
	} {
		if got, err := json.Marshal(n); err != nil || string(got) != want {
			t.Errorf("%q became %s, want %s; error: %v", n, got, want, err)
		}
	}
}

func BenchmarkEncodeImportChunk(b *testing.B) {
	scores := make([]Submission, MaxBatch)
	for i := range scores {
		scores[i] = Submission{Member: "player-" + strconv.Itoa(1e11+i), Score: Int(int64(i) * 7919)}
	}
	run := func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := (Board{}).scoresBody(scores, ""); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.Run("plain", run)
	for i := range scores {
		scores[i].At = time.Unix(1.7e9+int64(i), 0)
	}
	b.Run("dated", run)
}
