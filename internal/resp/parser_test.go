package resp

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"testing"
)

// parseAll gives the parser step more bytes at a time, and describes all that it finds.
func parseAll(t *testing.T, input []byte, step int, stranger bool) (commands [][][]byte, outcome string) {
	p, rest := parser{stranger: stranger}, bytes.Clone(input)
	for arrived := 0; ; {
		args, size, err := p.next(nil, rest[:arrived:arrived])
		switch {
		case size > arrived || size == 0 && len(args) > 0:
			t.Fatalf("took %d of %d bytes and gave %q", size, arrived, args)
		case err != nil:
			return commands, err.Error()
		case size > 0:
			commands, rest, arrived = append(commands, args), rest[size:], arrived-size
		case arrived == len(rest):
			return commands, fmt.Sprintf("%d bytes left", arrived)
		default:
			arrived = min(arrived+step, len(rest))
		}
	}
}

func FuzzParser(f *testing.F) {
	for _, input := range []string{
		"*3\r\n$6\r\nZSCORE\r\n$0\r\n\r\n$12\r\ntwo\r\nlines\x00\xff\r\n*1\r\n$4\r\nPI", "*0\r\n*-1\r\n\r\nPING\n", "*11\r\n$1\r\na\r\n",
		`ECHO "a\x41\n" 'b\'' c"d e"` + "\r\n" + `"open` + "\n", "*1\r\n$9223372036854775807\r\n", "*1\r\n$1\r\nab\r\n", "*1\r\n+a\r\n",
	} {
		f.Add([]byte(input), uint8(0), false)
		f.Add([]byte(input), uint8(6), true)
	}
	f.Fuzz(func(t *testing.T, input []byte, step uint8, stranger bool) {
		whole, outcome := parseAll(t, input, len(input), stranger)
		split, splitOutcome := parseAll(t, input, int(step)+1, stranger)
		if want, got := fmt.Sprintf("%q %s", whole, outcome), fmt.Sprintf("%q %s", split, splitOutcome); got != want {
			t.Fatalf("in one read: %s\nin several: %s", want, got)
		}

		var again replies
		for _, args := range whole {
			again.array(len(args))
			for _, arg := range args {
				again.text(string(arg))
			}
		}
		if back, _ := parseAll(t, again.buf, len(again.buf), false); fmt.Sprintf("%q", back) != fmt.Sprintf("%q", whole) {
			t.Fatalf("%q came back as %q", whole, back)
		}
	})
}

func FuzzFloatsReadBack(f *testing.F) {
	for _, x := range []float64{0.1, -1.5e22, 1e-7, 0.00012345, 1 << 63, math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(-1)} {
		f.Add(math.Float64bits(x))
	}
	f.Fuzz(func(t *testing.T, bits uint64) {
		x := math.Float64frombits(bits)
		if math.IsNaN(x) {
			return
		}
		text := appendFloat(nil, x)
		exact, _ := strconv.ParseFloat(string(text), 64)
		if back, err := parseScore(text); err != nil || back.Float != x || math.Float64bits(exact) != bits {
			t.Fatalf("%v prints as %s, which reads as %v (%v)", x, text, back.Float, err)
		}
	})
}
