package board

import (
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func mustCompile(t testing.TB, definition string) *Rules {
	t.Helper()
	def, err := ParseDefinition([]byte(definition))
	if err != nil {
		t.Fatal(err)
	}
	rules, err := Compile(def)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func fieldWith(t testing.TB, keys string) *Field {
	return &mustCompile(t, `{"fields":[{"name":"f"`+keys+`}]}`).Criteria[0]
}

func TestNumbersComeBackExactOrAreRefused(t *testing.T) {
	const fixed, float = `,"decimals":3`, `,"type":"float"`
	for _, c := range []struct{ field, text, want string }{
		{"", "9223372036854775807", "9223372036854775807"},
		{"", "-9223372036854775808", "-9223372036854775808"},
		{"", "9223372036854775808", "error: outside"},
		{"", "18446744073709551626", "error: outside"},
		{"", "85000.0", "85000"},
		{"", "1.2E7", "12000000"},
		{"", "-0", "0"},
		{"", "0e999999999999999999999", "0"},
		{"", "1e999999999999999999999", "error: outside"},
		{"", "12.5", `error: 12.5 has 1 decimal, but field "f" allows 0`},
		{"", "NaN", "error: not a number"},
		{"", "0x10", "error: not a number"},
		{"", "1_000", "error: not a number"},
		{"", "", "error: not a number"},
		{"", strings.Repeat("0", 401), "error: 401 characters"},
		{fixed, "-0.05", "-0.05"},
		{fixed, "1.2300000", "1.23"},
		{fixed, "1.2345", "error: has 4 decimals"},
		{fixed, "9223372036854775.807", "9223372036854775.807"},
		{`,"decimals":18`, "-9.223372036854775808", "-9.223372036854775808"},
		{float, "0.1", "0.1"},
		{float, "-0.0", "0"},
		{float, "1e300", "1e+300"},
		{float, "5e-324", "5e-324"},
		{float, "1e309", "error: beyond the range"},
		{float, "1e-400", "error: beyond the range"},
		{float, "Inf", "error: not a number"},
	} {
		f := fieldWith(t, c.field)
		v, err := f.Parse([]byte(c.text))
		if cause, refused := strings.CutPrefix(c.want, "error: "); refused {
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%.30q: got %v, want an error with %q", c.text, err, cause)
			}
		} else if err != nil || f.Format(v) != c.want {
			t.Errorf("%q: got %s, %v, want %s", c.text, f.Format(v), err, c.want)
		}
	}
}

func TestFloatValuesSortAndRoundTrip(t *testing.T) {
	random, f := rand.New(rand.NewPCG(1, 2)), fieldWith(t, `,"type":"float"`)
	for range 20_000 {
		a, b := math.Float64frombits(random.Uint64()), math.Float64frombits(random.Uint64())
		if math.IsNaN(a) || math.IsNaN(b) {
			continue
		}
		if (a < b) != (FloatValue(a) < FloatValue(b)) {
			t.Fatalf("%g and %g change order", a, b)
		}
		if back, err := f.Parse(f.Append(nil, FloatValue(a))); err != nil || back.Float() != a {
			t.Fatalf("%g came back as %g, %v", a, back.Float(), err)
		}
	}
}

var plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?(\d+))?$`)

// FuzzFixedPoint holds Parse, Append and Split against exact rational arithmetic.
func FuzzFixedPoint(f *testing.F) {
	for _, seed := range []string{"0", "-1.5", "1e3", ".25", "7.", "-9223372036854775808.5", "92233720368547758.075", "1e-30", "1e", "--1"} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, places uint8) {
		field := fieldWith(t, `,"decimals":`+strconv.Itoa(int(places%19)))
		v, err := field.Parse([]byte(text))
		parts := plainNumber.FindStringSubmatch(text)
		if parts == nil || len(text) > 400 {
			if err == nil {
				t.Fatalf("%q was taken as %s", text, field.Format(v))
			}
			return
		}
		if len(parts[3]) > 3 {
			return
		}
		units := inUnits(text, field.Decimals)
		if exact := units.IsInt() && units.Num().IsInt64(); exact != (err == nil) {
			t.Fatalf("%q: exact is %v, but the error is %v", text, exact, err)
		}
		if err == nil && inUnits(field.Format(v), field.Decimals).Cmp(units) != 0 {
			t.Fatalf("%q came back as %s", text, field.Format(v))
		}

		atMost, atLeast, err := field.Split([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, probe := range []Value{atMost.Max, atMost.Max + 1, atLeast.Min, atLeast.Min - 1} {
			side := new(big.Rat).SetInt64(int64(probe)).Cmp(units)
			if contains(atMost, probe) != (side <= 0) || contains(atLeast, probe) != (side >= 0) {
				t.Fatalf("%q splits into %v and %v, which misplaces %d", text, atMost, atLeast, probe)
			}
		}
	})
}

func inUnits(text string, places int) *big.Rat {
	x, _ := new(big.Rat).SetString(text)
	return x.Mul(x, new(big.Rat).SetInt64(int64(math.Pow10(places))))
}

func contains(r Range, v Value) bool { return r.Min <= v && v <= r.Max }
