package board_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/board"
)

func guardedRules(text string) (*board.Rules, error) {
	def, err := board.ParseDefinition([]byte(text))
	if err != nil {
		return nil, err
	}
	return board.Compile(def)
}

func TestJumps(t *testing.T) {
	for _, c := range []struct{ field, jump, old, furthest, past string }{
		{"", `"10x"`, "100", "1000", "1001"},
		{"", `"1.15x"`, "100", "115", "116"},
		{"", `"10x"`, "0", "10", "11"},
		{"", `"10x"`, "-100", "-10", "-9"},
		{"", `"10x"`, "-100", "-200", "5000"},
		{"", `"2x"`, "4611686018427387903", "9223372036854775806", "9223372036854775807"},
		{"", `"2x"`, "-9223372036854775808", "-4611686018427387904", "-4611686018427387903"},
		{"", "500", "100", "600", "601"},
		{"", "9223372036854775807", "-9223372036854775808", "-1", "9223372036854775807"},
		{`,"order":"asc"`, `"10x"`, "600", "60", "59"},
		{`,"order":"asc"`, `"10x"`, "600", "99999", "0"},
		{`,"order":"asc"`, `"10x"`, "-5", "-50", "-51"},
		{`,"order":"asc","decimals":2`, `"10x"`, "0", "-10", "-10.01"},
		{`,"order":"asc","decimals":2`, "0.5", "1", "0.5", "0.49"},
		{`,"type":"float"`, `"3x"`, "0.5", "1.5", "1.51"},
		{`,"type":"float"`, "1.5", "-1", "0.5", "0.51"},
	} {
		rules, err := guardedRules(fmt.Sprintf(`{"fields":[{"name":"f"%s}],"guard":{"max_jump":%s}}`, c.field, c.jump))
		if err != nil {
			t.Fatal(c, err)
		}
		value := func(text string) board.Value {
			v, err := rules.Criteria[0].Parse([]byte(text))
			if err != nil {
				t.Fatal(c, err)
			}
			return v
		}
		var u board.Update
		if rules.Jumps(&u, true, value(c.old), value(c.furthest)) || !rules.Jumps(&u, true, value(c.old), value(c.past)) || rules.Jumps(&u, false, 0, value(c.past)) {
			t.Errorf("wrong for %+v", c)
		}
	}
}

func TestUnsoundGuardsAreRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		`"guard":{"rate":"5"}`:                      "rate is",
		`"guard":{"rate":"1001/s"}`:                 "rate is",
		`"guard":{"rate":"1/0s"}`:                   "the span of rate",
		`"guard":{"max_attempts":-1}`:               "max_attempts is",
		`"guard":{"max_jump":"1x"}`:                 "a factor is above 1",
		`"guard":{"max_jump":0.5}`:                  "an amount above 0",
		`"guard":{"max_jump":true}`:                 "max_jump",
		`"guard":{"on_anomaly":"hold"}`:             "needs max_jump",
		`"guard":{"Signed":true}`:                   "write it as signed",
		`"guard":{"speed":1}`:                       "guard has signed",
		`"guard":{"segment":"s"},"subject":"group"`: "not players",
		`"guard":{"max_attempts":1},"operator":"add","window":{"length":"1h","step":"1m"}`:       "use rate",
		`"guard":{"signed":true},"operator":"add","feed":[{"event":"e","fields":{"score":"1"}}]`: "cannot go with feed",
	} {
		if _, err := guardedRules("{" + text + "}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestPlayerPartitionsRefuseWhatWouldKeepTheirNames(t *testing.T) {
	for text, want := range map[string]string{
		`"exclusive"`: "needs partitions: independent",
		`"independent","period":{"every":"week"}`:         "with period",
		`"independent","history":1`:                       "with history",
		`"independent","rewards":[{"ranks":1,"grant":1}]`: "with rewards",
		`"independent","guard":{"max_jump":1}`:            "with max_jump",
	} {
		if _, err := guardedRules(`{"player_partitions":true,"partitions":` + text + `}`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
