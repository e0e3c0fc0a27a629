package scorefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// readAll renders a file's records as "member|value|...", and its errors in place.
func readAll(file string, options Options) []string {
	if options.Fields == nil {
		options.Fields = []Field{{Name: "score"}}
	}
	r, err := Open(strings.NewReader(file), options)
	if err != nil {
		return []string{"fatal: " + err.Error()}
	}
	var rows []string
	for {
		record, err := r.Next()
		if _, skippable := errors.AsType[*RowError](err); skippable {
			rows = append(rows, "bad: "+err.Error())
			continue
		} else if errors.Is(err, io.EOF) {
			return rows
		} else if err != nil {
			return append(rows, "fatal: "+err.Error())
		}
		rows = append(rows, render(record))
	}
}

func render(r *Record) string {
	text := fmt.Sprintf("%s|%s", r.Member, bytes.Join(r.Values, []byte("|")))
	if r.Dated {
		text += "|" + r.At.UTC().Format(time.RFC3339Nano)
	}
	for i, part := range [][]byte{r.Partition, r.ID, r.Meta} {
		if len(part) > 0 {
			text += fmt.Sprintf("|%s=%s", []string{"partition", "id", "meta"}[i], part)
		}
	}
	return text
}

// expect compares rows exactly, and errors by the parts between "...".
func expect(t *testing.T, file string, options Options, want ...string) {
	t.Helper()
	got := readAll(file, options)
	matches := len(got) == len(want)
	for i := 0; matches && i < len(want); i++ {
		if matches = got[i] == want[i]; !matches && strings.Contains(want[i], "...") {
			matches = true
			for part := range strings.SplitSeq(want[i], "...") {
				matches = matches && strings.Contains(got[i], part)
			}
		}
	}
	if !matches {
		t.Errorf("%.200q\n got %q\nwant %q", file, got, want)
	}
}

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestLayoutsGiveTheCleanResult(t *testing.T) {
	for _, file := range []string{
		"member,score\n007,10\nbob ,-2\n",
		"\ufeffmember,score\r\n007,10\r\nbob ,-2",
		"member,score\r007,10\rbob ,-2\r",
		"member;score\n007;10\nbob ;-2\n",
		"member\tscore\n007\t10\nbob \t-2\n",
		"sep=|\nmember|score\n007|10\nbob |-2\n",
		" Member , SCORE \n007, 10 \nbob , -2\n",
		"score, member\n10, \"007\"\n-2, bob \n",
		"\"Weekly \"best\nMade by: me, today\n\nmember,score\n\n007,10\n  \n,\nbob ,-2\n,,\n",
		"\"member\",\"score\",\"note\nto self\",\n\"007\",\"10\",\"a,\n\"\"b\"\"\",\n\"bob \",\"-2\",,\n",
		"member,score\n=\"007\",10\n\"=\"\"bob \"\"\",-2\n",
		`{"member":"007","score":10}` + "\r\n\n" + `{"Score":"-2","x":[1],"member":"bob\u0020"}` + "\n" + `{"end":true,"total":2}`,
	} {
		expect(t, file, Options{}, "007|10", "bob |-2")
	}
}

func TestEncodings(t *testing.T) {
	const text = "member,score\n玩家,1\n"
	gbk := encode(t, simplifiedchinese.GBK, text)
	utf16 := encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), text)
	expect(t, utf16, Options{}, "玩家|1")
	expect(t, encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), text), Options{}, "玩家|1")
	expect(t, gbk, Options{Encoding: "GBK"}, "玩家|1")
	expect(t, "\ufeff"+text, Options{Encoding: "gbk"}, "玩家|1")
	expect(t, "member,score\n\ufffd,1\n", Options{Encoding: "utf8"}, "\ufffd|1")

	expect(t, gbk, Options{}, "fatal: line 2...--encoding")
	expect(t, "\ufeff"+gbk, Options{}, "fatal: line 2...--encoding")
	expect(t, gbk+"\x81,2\n", Options{Encoding: "gbk"}, "fatal: line 3...--encoding")
	expect(t, utf16+"\x00\xd8,\x001\x00", Options{}, "fatal: line 3...--encoding")
	expect(t, encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "member,score\na,1\n"), Options{}, "fatal: ...--encoding")
	expect(t, text, Options{Encoding: "ebcdic"}, "fatal: --encoding...unknown")
}

func TestColumnsFindTheirTargets(t *testing.T) {
	two := []Field{{Name: "points"}, {Name: "goal_difference"}}
	expect(t, "Goal Difference,points,member,meta,id,partition\n2,,a,{},m1,s1\n", Options{Fields: two}, "a||2|partition=s1|id=m1|meta={}")
	expect(t, `{"member":7,"score":9,"fields":{"points":1,"goal_difference":2},"meta":{"a": "\u00e9"}}`, Options{Fields: two}, `7|1|2|meta={"a":"\u00e9"}`)
	expect(t, "member,score\na,1\n", Options{Fields: two[:1]}, "a|1")
	expect(t, "member,score,points\na,1,2\n", Options{Fields: two[:1]}, "a|2")
	expect(t, "id,score\na,1\n", Options{Map: map[string]string{"member": "ID"}}, "a|1")
	expect(t, "member,id,points\na,x,1\n", Options{Fields: two, Map: map[string]string{"id": "", "goal_difference": ""}}, "a|1|")

	expect(t, "Scores\nplayer;score\na;1\n", Options{}, `fatal: line 2..."player", "score"...--map member=COLUMN`)
	expect(t, "member,points,gd\na,1,2\n", Options{Fields: two}, "fatal: ...--map goal_difference=COLUMN")
	expect(t, `{"member":"a","points":1,"gd":2}`, Options{Fields: two}, "a|1|", "fatal: ...--map goal_difference=COLUMN")
	expect(t, "member,score\na,1\n", Options{Map: map[string]string{"at": "when"}}, `fatal: ..."when"`)
	expect(t, "member,score\na,1\n", Options{Map: map[string]string{"player": "member"}}, `fatal: --map..."player"`)
	expect(t, "member,score,score\na,1,2\n", Options{}, `fatal: line 1: two columns...`)
}

func TestBadRowsNameTheirLine(t *testing.T) {
	expect(t, "member,score\na,1,234\nb\n\"c\"d,1\n\"e\n\",x\nf,1\n", Options{},
		"bad: line 2: ...3 cells", "bad: line 3: ...1 of", "bad: line 4: ...quote", `bad: line 5, column "score": "x"...`, "f|1")
	expect(t, "member,score\n\"a,1\nb,2\n", Options{}, "fatal: line 2: a quote...")
	expect(t, "member,score\n\"a,1\nb,2\n\"c,3\n", Options{}, "fatal: line 2: a quote...")
	expect(t, "member,score\ntotal,1\nTotal,1\n\n", Options{}, "total|1", "bad: line 3...row of totals")
	expect(t, "member,score\na,"+strings.Repeat("1", maxRowBytes), Options{}, "fatal: line 2...long")
	expect(t, "member,score\n7.65612E+16,1\n=\"7.65612E+16\",1\n1e5,1", Options{}, "bad: line 2...rounded", "7.65612E+16|1", "1e5|1")
	expect(t, " \n", Options{}, "fatal: the file is empty")
	expect(t, "[\n"+`{"member":"a","score":1}]`, Options{}, "fatal: ...JSON array")
	expect(t, strings.Join([]string{
		`{"member":"a","score":1},`, `{"member":1.5,"score":1}`, `{"member":"\ud83d","score":1}`, `{"member":"a","score":[1]}`,
		`{"member":"a","score":1,"score":2}`, `{"member":"a","score":1-2}`, `{"member":"\ud83d\ude00\\ud83d","score":1e3}`,
	}, "\n"), Options{},
		"bad: line 1...", "bad: line 2...no integer", "bad: line 3...surrogate", "bad: line 4...", "bad: line 5...twice", "bad: line 6...", `😀\ud83d|1e3`)
}

func column(header string, cells ...string) string {
	return header + "\na;" + strings.Join(cells, "\na;") + "\n"
}

func TestNumbers(t *testing.T) {
	for spelling, want := range map[string]string{
		"1,234.5": "1234.5", "1.234,5": "1234.5", "1\u00a0234,5": "1234.5", "1’234.50": "1234.50", "12,5": "12.5", "+,5": "0.5",
		"1,234,567": "1234567", "1.234.567": "1234567", "12,34,567": "1234567", "1 234": "1234", "0,123": "0.123", "1234,567": "1234.567",
		"−２０": "-20", "1,5E+03": "1.5E+03", "9007199254740993": "9007199254740993",
	} {
		expect(t, column("member;score", spelling), Options{}, "a|"+want)
	}
	for _, spelling := range []string{"NaN", "(20)", "20-", "12 34", "1,2,3", "1,234,56", "1,23,456,789", "1.5.2", "5%", "-", "1e", "1,", "10²"} {
		expect(t, column("member;score", spelling), Options{}, "bad: line 2...not a number")
	}
}

func TestTheColumnSettlesANumber(t *testing.T) {
	const header, doubt = "member;score", `fatal: line 2, column "score"...--decimal-mark`
	expect(t, column(header, "1,234", "7", "2.5"), Options{}, "a|1234", "a|7", "a|2.5")
	expect(t, column(header, "1,234", "2,5"), Options{}, "a|1.234", "a|2.5")
	expect(t, column(header, "1.000", "2.000.000"), Options{}, "a|1000", "a|2000000")
	expect(t, column(header, "1,234", "987"), Options{}, doubt)
	expect(t, column(header, "1,234", "2,5", "2.5"), Options{}, doubt)
	expect(t, column(header, "1,234", "2,5"), Options{DecimalMark: "point"}, "a|1234", "bad: line 3...--decimal-mark")
	expect(t, column(header, "1,234"), Options{DecimalMark: "comma"}, "a|1.234")

	fine := Options{Fields: []Field{{Name: "score", Thousandths: true}}}
	expect(t, "member,score\na,1.000\n", Options{}, doubt)
	expect(t, "member,score\na,83.456\n", fine, "a|83.456")
	expect(t, "member,score\na,83.456\na,\"1,5\"\n", fine, "a|83456", "a|1.5")
	expect(t, column(header, "83.456"), fine, doubt)
}

func TestDates(t *testing.T) {
	const header = "member;score;at"
	for want, spellings := range map[string][]string{
		"2024-01-31T00:00:00Z": {
			"2024-01-31", "2024/1/31", "2024-1-31", "2024-Jan-31", "31/01/2024", "1/31/2024", "1/31/24", "31.01.2024", "20240131", "31 Jan 2024", "31-JAN-24",
			"January 31, 2024", "Wednesday, January 31, 2024", "2024年1月31日", "1706659200", "1706659200000",
			"Jan 31st, 2024", "2024/1/31 上午12:00:00",
		},
		"2024-01-31T18:30:00Z": {
			"2024-01-31 18:30", "2024-01-31T18:30:00", "1/31/2024 6:30\u202fpm", "2024-02-01T00:00:00+05:30", "2024-01-31 19:30:00 +0100",
			"2024-01-31 13:30:00-05", "2024-01-31 18:30:00 UTC", "Wed, 31 Jan 2024 18:30:00 GMT", "2024-01-31t18:30:00z",
			"2024/1/31 下午6:30:00", "2024年1月31日下午6:30", "2024. 1. 31. 오후 6:30:00", "2024-02-01 02:30:00 +0800 CST",
			"Thu Feb 01 2024 02:30:00 GMT+0800 (China Standard Time)",
		},
		"2024-01-31T00:00:00.000000001Z": {"2024-01-31T00:00:00.000000001Z", "2024-01-31 00:00:00,000000001", "1706659200.000000001", "1706659200000000001"},
	} {
		for _, spelling := range spellings {
			expect(t, column(header, "1;"+spelling), Options{}, "a|1|"+want)
		}
	}
	for _, spelling := range []string{"45322", "2024-02-30", "18:30", "2024-01-31 18:30 CST", "2024-01-31 25:00", "soon", "202401311830"} {
		expect(t, column(header, "1;"+spelling), Options{}, `bad: line 2, column "at"...`)
	}

	expect(t, column(header, "1;01/02/2024", "1;13/02/2024"), Options{}, "a|1|2024-02-01T00:00:00Z", "a|1|2024-02-13T00:00:00Z")
	expect(t, column(header, "1;01/02/2024", "1;02/13/2024"), Options{}, "a|1|2024-01-02T00:00:00Z", "a|1|2024-02-13T00:00:00Z")
	expect(t, column(header, "1;02/02/2024", "1;01/02/2024"), Options{}, "a|1|2024-02-02T00:00:00Z", `fatal: line 3, column "at"...--date-order`)
	expect(t, column(header, "1;24/01/02"), Options{DateOrder: "ymd"}, "a|1|2024-01-02T00:00:00Z")
}

func TestTimezone(t *testing.T) {
	in := func(zone, repeated, spelling, want string) {
		t.Helper()
		expect(t, "member,score,at\na,1,"+spelling, Options{Timezone: zone, RepeatedHour: repeated}, want)
	}
	in("Asia/Shanghai", "", "2024-01-31 08:00", "a|1|2024-01-31T00:00:00Z")
	in("Asia/Shanghai", "", "2024-01-31 08:00Z", "a|1|2024-01-31T08:00:00Z")
	in("America/New_York", "", "2024-03-10 01:59", "a|1|2024-03-10T06:59:00Z")
	in("America/New_York", "", "2024-03-10 02:30", "bad: ...skipped")
	in("America/New_York", "", "2024-03-10 03:00", "a|1|2024-03-10T07:00:00Z")
	in("America/New_York", "", "2024-11-03 01:30", "fatal: ...--repeated-hour")
	in("America/New_York", "first", "2024-11-03 01:30", "a|1|2024-11-03T05:30:00Z")
	in("America/New_York", "second", "2024-11-03 01:30", "a|1|2024-11-03T06:30:00Z")
	in("America/Sao_Paulo", "", "2018-11-04", "a|1|2018-11-04T03:00:00Z") // a day without a midnight
}
