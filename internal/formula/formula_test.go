package formula

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

const sample = `{"price": 19.99, "count": 3, "big": 9007199254740993, "noisy": 0.30000000000000004, "quoted": "12.50",
	"zero": 0, "win": true, "mode": "ranked", "none": null, "huge": 1e999999999, "ke\u0079": "a\"}",
	"items": [{"cost": 1.1, "n": 2}, {"cost": 2.2, "n": 1, "tags": ["]"]}], "empty": [], "stats": {"kills": -7}}`

// evaluate gives a formula's result for a field with two decimals, or its error.
func evaluate(source, data string) string {
	f, err := Compile(source, Number|Text, "scope")
	if err != nil {
		return "refused: " + err.Error()
	}
	e := Env{Member: "ann", Type: "buy", At: time.Date(2027, 1, 2, 20, 30, 0, 0, time.UTC).UnixNano(), Data: data}
	var result []byte
	if e.Recent, err = Remember(nil, nil, f.Series, "scope", &e); err == nil {
		result, err = f.AppendFixed(nil, &e, 2)
	}
	if err != nil {
		return "failed: " + err.Error()
	}
	return string(result)
}

func TestResults(t *testing.T) {
	for source, want := range map[string]string{
		"data.price * data.count":                               "59.97",
		"data.big + 2":                                          "9007199254740995",
		"data.big * 1.0 / 3 * 3":                                "9007199254740993",
		"9007199254740993.25 - data.big":                        "0.25",
		"9223372036854775807 + 1":                               "9223372036854775808",
		"-9223372036854775807 - 1":                              "-9223372036854775808",
		"data.big * data.big / data.big":                        "9007199254740993",
		"2 ** 64 - 2 ** -2":                                     "18446744073709551615.75",
		"data.noisy":                                            "0.30",
		"-data.noisy / 10":                                      "-0.03",
		"data.quoted":                                           "12.50",
		"float(data.quoted) * 2 + int(-2.9)":                    "23",
		"round(2 / 3, 2) + round(-2.5) + round(1250, -2)":       "1297.67",
		"floor(-0.5) * 10 + ceil(0.1) + abs(-100) + -7 % 3":     "90",
		"sqrt(144) + log2(1024) + 9 ** 0.5":                     "25",
		"sum(data.items, .cost * .n)":                           "4.40",
		"data.items | filter(.n > 1) | map(.cost) | sum()":      "1.10",
		"sum(data.items, let a = #; sum(data.items, a.n * .n))": "9",
		"max(1, [5, 2]) + min(3, 4) + mean([1, 2])":             "9.50",
		"median([9, 1, 4, 2]) + median(7, 1, 3)":                "6",
		"data.items[-1].n + data['stats'].kills":                "-6",
		"first(data.items).n + last(data.items).n":              "3",
		"find(data.items, .n == 1).cost":                        "2.20",
		"findIndex([true, false], !#) + len(data.empty)":        "1",
		"(data.absent.deep ?? 1) + (data.none ?? 2)":            "3",
		`{gold: 3, ranked: 2}[data.mode]`:                       "2",
		"len(data.key + member + type) + len('玩家')":             "11",
		"let k = data.count; 1 < k < 4 && data.win ? k : 0":     "3",
		"if data.zero == 0 { 0 } else { 1 / data.zero }":        "0",
		"at.Hour() + at.In(timezone('Asia/Shanghai')).Day()":    "23",
		"int(at.Format('200601'))":                              "202701",
		"(at + duration('30m') - date('2027-01-02')) / 3600":    "21",
		"count(recent(data.win, 100)) / len(recent(1, 5))":      "1",
		"len(recent(data.win ? nil : 1, 5))":                    "0",
		`count([data.mode in ["casual", "ranked"], "win" in data, data.mode matches "^r", upper(data.mode) startsWith "RA",
			data.absent == nil, all(data.items, .n > 0), none(data.empty, #), any([false, true], #), string(1.5) == "1.5"])`: "9",
	} {
		if got := evaluate(source, sample); got != want {
			t.Errorf("%s = %s, want %s", source, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	long := `{"a": [` + strings.Repeat("1,", 400) + `1], "span": "` + strings.Repeat("0", 1000) + `1s"}`
	for _, c := range []struct{ source, stage, detail string }{
		{"data.price / 3", "failed", "more decimals than the field's 2: write round(..., 2)"},
		{"data.big + 0.001", "failed", "more decimals"},
		{"1 / data.zero", "failed", "division by zero"},
		{"1 % data.zero", "failed", "division by zero"},
		{"data.stats.deaths + 1", "failed", "data.stats.deaths is missing"},
		{"recent(data.absent, 2)[0]", "failed", "data.absent is missing"},
		{"data.quoted * 2", "failed", "float()"},
		{"string(data.count) + string(data.count)", "failed", "joined texts"},
		{"data.mode", "failed", `"ranked" is not a number`},
		{"data.mode > 1 ? 1 : 0", "failed", "cannot be compared"},
		{"mean(data.empty)", "failed", "empty list"},
		{"10 ** 9223372036854775807", "failed", "overflows"},
		{"data.huge", "failed", "too large"},
		{"sqrt(-1)", "failed", "no finite result"},
		{"kills + 1", "refused", "write data.kills"},
		{"1 +", "refused", "unexpected token"},
		{"member * 2", "refused", "* needs a number, not text, at character 1"},
		{"member == 1 ? 1 : 0", "refused", "text on one side"},
		{"data.count > 1", "refused", "not true or false"},
		{"now()", "refused", "unknown function now"},
		{"sum(1..100000000)", "refused", "not part of formulas"},
		{"date('soon').Year()", "refused", "date needs"},
		{"at.In(timezone('Mars')).Year()", "refused", "IANA"},
		{"len(recent(1, 1001))", "refused", "1 to 1000"},
		{"len(recent(len(recent(1, 1)), 1))", "refused", "not inside another"},
		{"let x = 1; len(recent(x, 1))", "refused", "unknown name x"},
		{strings.Repeat("(", 60) + "data.a" + strings.Repeat(" ?: 1)", 60), "refused", "500 parts"},
		{strings.Repeat("1+", 2000) + "1", "refused", "the limit is 2048"},
	} {
		if got := evaluate(c.source, sample); !strings.HasPrefix(got, c.stage) || !strings.Contains(got, c.detail) {
			t.Errorf("%.80s = %s, want %s with %s", c.source, got, c.stage, c.detail)
		}
	}
	for _, source := range []string{
		"sum(data.a, sum(data.a, sum(data.a, sum(data.a, sum(data.a, 1)))))",
		"let s = data.span; sum(data.a, duration(s))",
		"let s = member;" + strings.Repeat("let s = s + s;", 60) + "len(s)",
	} {
		if got := evaluate(source, long); !strings.Contains(got, "steps, the limit") {
			t.Errorf("%.80s = %s", source, got)
		}
	}
}

func TestArithmeticMatchesBigFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []int64{math.MaxInt64, math.MinInt64, math.MinInt64 + 1, 1, -1}
	pick := func() int64 {
		if random.IntN(5) == 0 {
			return edges[random.IntN(len(edges))]
		}
		return int64(random.Uint64())>>random.IntN(64) | 1
	}
	for range 5000 {
		var e Env
		x, y := big.NewRat(pick(), pick()>>random.IntN(99)|1), big.NewRat(pick(), pick()>>random.IntN(99)|1)
		a, b := e.fromRat(x), e.fromRat(y)
		for sign, pair := range map[string][2]*big.Rat{
			"+": {e.add(a, b).rat(), new(big.Rat).Add(x, y)},
			"-": {e.subtract(a, b).rat(), new(big.Rat).Sub(x, y)},
			"*": {e.multiply(a, b).rat(), new(big.Rat).Mul(x, y)},
			"/": {e.divide(a, b).rat(), new(big.Rat).Quo(x, y)},
		} {
			if pair[0].Cmp(pair[1]) != 0 || e.compareNumbers(a, b) != x.Cmp(y) || e.err != nil {
				t.Fatalf("%v %s %v = %v, %v; want %v", x, sign, y, pair[0], e.err, pair[1])
			}
		}
	}
}

// The fractions of a long series outgrow every fixed size, and must stay within the limit on steps.
func TestALongSeriesKeepsItsLastValues(t *testing.T) {
	f, err := Compile("mean(recent(data.damage / data.seconds, 1000))", Number, "scope")
	if err != nil {
		t.Fatal(err)
	}
	var e Env
	want := 0.0
	for i := range 1200 {
		damage, seconds := i*7919%50_000, 600+i
		e.Data = fmt.Sprintf(`{"damage":%d,"seconds":%d}`, damage, seconds)
		if e.Recent, err = Remember(nil, e.Recent, f.Series, "scope", &e); err != nil {
			t.Fatal(err)
		}
		if i >= 200 {
			want += float64(damage) / float64(seconds) / 1000
		}
	}
	if got := f.number(&e).float(); e.err != nil || math.Abs(got-want) > 1e-9 {
		t.Errorf("the mean is %v, %v; want %v", got, e.err, want)
	}
}

func TestLongValuesOfASeriesCountAsWork(t *testing.T) {
	f, err := Compile("len(recent(data.n, 100))", Number, "scope")
	if err != nil {
		t.Fatal(err)
	}
	work := func(data string) int {
		e := Env{Data: data}
		for range 100 {
			if e.Recent, err = Remember(nil, e.Recent, f.Series, "scope", &e); err != nil {
				t.Fatal(err)
			}
		}
		return e.Work
	}
	if short, long := work(`{"n":1}`), work(`{"n":1e200}`); long < 20*short {
		t.Errorf("long values took %d steps, and short ones %d", long, short)
	}
}

func TestFingerprint(t *testing.T) {
	if Fingerprint(`{"a":1.50,"b":[2.0,"x"]}`, 0) != Fingerprint(`{ "b": [2, "\u0078"], "a": 1.5 }`, 0) {
		t.Error("another spelling changes the fingerprint")
	}
	seen := map[uint64]string{}
	for _, data := range []string{`{}`, `{"a":1,"b":2}`, `{"a":2,"b":1}`, `{"a":10,"b":2}`, `{"a":"1","b":2}`, `{"a":[1,2]}`, `{"a":[2,1]}`,
		`{"a":[[1],2]}`, `{"a":[1,[2]]}`, `{"a":{}}`, `{"a":[]}`, `{"a":[[]]}`, `{"a":null}`} {
		if other, clash := seen[Fingerprint(data, 0)]; clash {
			t.Errorf("%s and %s have one fingerprint", data, other)
		}
		seen[Fingerprint(data, 0)] = data
	}
}

// FuzzFormula looks for panics, whatever a formula and its data say.
func FuzzFormula(f *testing.F) {
	for _, source := range []string{"sum(data.items, .cost * .n) / data.zero", "let a = [data.x, {b: 1}]; a[1].b ?? at - at", "median(recent(data.count, 3)) ** 0.5", "data.items | count(# in data)"} {
		f.Add(source, sample)
	}
	f.Fuzz(func(t *testing.T, source, data string) {
		if json.Valid([]byte(data)) && data[0] == '{' && evaluate(source, data) == "" {
			t.Error("neither a result nor an error")
		}
	})
}
