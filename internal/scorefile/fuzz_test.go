package scorefile

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/board"
)

// Whatever the bytes, reading ends, and never invents a replacement character.
func FuzzReader(f *testing.F) {
	f.Add("title\nsep=;\nmember;score;at\r\"a\"\"\";1.234,5;1/2/2024 6:30 pm\nTotal;1,234;45000")
	f.Add(`{"member":"\ud83d\ude00","fields":{"score":"1,5"},"at":1706659200,"meta":[]}`)
	f.Add("member,at,score\na,2024-10-27 02:30:00.5 +01,1\nb,1706659200.5,2\nc,31 Jan 24,3")
	f.Add("\xff\xfem\x00e\x00")
	f.Fuzz(func(t *testing.T, file string) {
		rows := readAll(file, Options{Timezone: "Europe/Berlin"})
		if len(rows) > len(file)+1 {
			t.Fatalf("%d rows from %d bytes", len(rows), len(file))
		}
		if strings.Contains(file, "\ufffd") || strings.Contains(strings.ToLower(file), "fffd") {
			return
		}
		for _, row := range rows {
			if strings.ContainsRune(row, utf8.RuneError) {
				t.Fatalf("row %q", row)
			}
		}
	})
}

func FuzzSplitterAgreesWithEncodingCSV(f *testing.F) {
	f.Add("a,\"b,\"\"c\n\",,\nd")
	f.Fuzz(func(t *testing.T, text string) {
		want, err := csv.NewReader(strings.NewReader(text)).Read()
		if err != nil || strings.Contains(text, "\r") || text[0] == '\n' {
			return
		}
		source := heldLines(bytes.Split([]byte(text), []byte("\n")))
		got, err := (&splitter{separator: ','}).split(&source)
		if err != nil || !slices.EqualFunc(got, want, func(g []byte, w string) bool { return string(g) == w }) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

// A number keeps its digits, and comes out in the plain form.
func FuzzNumber(f *testing.F) {
	plain := regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)
	notDigit := regexp.MustCompile(`\D`)
	digits := func(text []byte) string { return strings.TrimLeft(string(notDigit.ReplaceAll(text, nil)), "0") }
	f.Add("-1.234.567,5e3")
	f.Add("１２ ３４５")
	f.Fuzz(func(t *testing.T, text string) {
		var n number
		valid := n.read([]byte(text))
		for _, mark := range []readings{decimalPoint, decimalComma} {
			if got, _ := n.under(mark); valid&mark != 0 && (!plain.Match(got) || digits(got) != digits(n.ascii)) {
				t.Fatalf("%q gives %q", text, got)
			}
		}
	})
}

// However a moment is spelt, it is read as itself.
func FuzzDate(f *testing.F) {
	layouts := []string{time.RFC3339, time.DateTime, "2/1/2006 15:04:05 -0700", "Jan 2, 2006 3:04:05 PM", "02.01.2006 15:04:05Z07:00"}
	f.Add(uint32(1706659200), int8(22), uint8(2))
	f.Fuzz(func(t *testing.T, seconds uint32, quarters int8, pick uint8) {
		layout, at := layouts[int(pick)%len(layouts)], time.Unix(int64(seconds), 0).UTC()
		spelt := at
		if strings.Contains(layout, "07") {
			spelt = at.In(time.FixedZone("", int(quarters%56)*15*60))
		}
		expect(t, column("member;score;at", "1;"+spelt.Format(layout)), Options{DateOrder: "dmy"}, "a|1|"+at.Format(time.RFC3339))
	})
}

var awkwardIDs = []string{
	"0", "007", "7", "a/b", "{x}#", "bob ", " bob", "玩家😀", "<b>", "=1+1", "+1", "-1", "@a", "1e5", "1.5E+11", "12345678901234567890", "1-2", "2024-01-31",
	"MAR1", "Sept 2", "TRUE", "Total", `="007"`, `"`, `a,"b"`, "'7", "\ufffd", "\ufeffa", "\u3000",
}

func FuzzExportComesBack(f *testing.F) {
	for _, id := range awkwardIDs {
		f.Add(id, `{"a":"<,\"\n"}`)
	}
	f.Add("a", "-1e5")
	f.Fuzz(func(t *testing.T, id, meta string) {
		var compact bytes.Buffer
		if board.CheckID("member", id) != nil || json.Compact(&compact, []byte(meta)) != nil || !utf8.ValidString(meta) || compact.String() == "null" || len(meta) > 200 {
			return
		}
		entry := client.Entry{
			Rank: 1, Member: id, Partition: id, Score: "1.234", Fields: client.Values{{Field: "time", Number: "1.234"}, {Field: "score", Number: "-5"}},
			At: time.Unix(1706659200, 1), Meta: compact.Bytes(),
		}
		entries := func(yield func(client.Entry, error) bool) { yield(entry, nil) }
		var asCSV, asJSON strings.Builder
		definition := client.Definition{Partitions: "independent", Fields: []client.Field{{Name: "time"}, {Name: "score"}}}
		if err := WriteCSV(&asCSV, definition, entries); err != nil {
			t.Fatal(err)
		}
		if err := WriteJSONLines(&asJSON, entries); err != nil {
			t.Fatal(err)
		}
		want := id + "|1.234|-5|2024-01-31T00:00:00.000000001Z|partition=" + id + "|meta=" + compact.String()
		for _, file := range []string{asCSV.String(), asJSON.String()} {
			if got := readAll(file, Options{Fields: []Field{{Name: "time", Thousandths: true}, {Name: "score"}}}); !slices.Equal(got, []string{want}) {
				t.Fatalf("%q gives %q", file, got)
			}
		}
	})
}

func TestSpreadsheetsSeeText(t *testing.T) {
	for id, want := range map[string]string{
		"007": `="007"`, "=1+1": `="=1+1"`, "1e5": `="1e5"`, "12345678901234567890": `="12345678901234567890"`, "1-2": `="1-2"`,
		"MAR1": `="MAR1"`, "Sept 2": `="Sept 2"`, "true": `="true"`, "bob ": `="bob "`, `"&A1&"`: `="""&A1&"""`, "@a": `="@a"`,
		"ann": "ann", "Mary": "Mary", "player_1": "player_1", "玩家😀": "玩家😀",
	} {
		if got := protect(id); got != want {
			t.Errorf("%q is written as %s, want %s", id, got, want)
		}
	}
}
