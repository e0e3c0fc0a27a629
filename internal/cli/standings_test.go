package cli

import (
	"strings"
	"testing"
)

func TestTablesAlignWideAndExactText(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: b, ranking: competition}")
	sh.prints("0 of 0 entries\n", "top", "b")
	sh.ok("submit", "b", "玩家😀", "9007199254740993")
	sh.ok("submit", "b", "ann", "7")
	sh.ok("submit", "b", "bob", "1")
	sh.prints(`
RANK  MEMBER  SCORE
   2  bob         7
applied: rank 2 of 3, from 3
`, "submit", "b", "bob", "7")
	sh.prints(`
RANK  MEMBER             SCORE
   1  玩家😀  9007199254740993
   2  ann                    7
2 of 3 entries
`, "top", "b", "-n", "2")
	sh.says("Rank 2 of 3", "rank", "b", "bob")
	sh.says("玩家😀", "rank", "b", "bob", "--around", "1")
	sh.says(`"member":"玩家😀","score":9007199254740993,`, "top", "b", "--json")
	sh.says("Checked 3 entries in 1 table: 0 faults.", "check")
	sh.fails("nobody", "rank", "b", "nobody")
	sh.fails("laurel rank BOARD MEMBER", "rank", "b")
}

func TestSubmitTakesNegativeNumbersAnywhere(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: b, partitions: independent, fields: [{name: p}, {name: q, decimals: 2}]}")
	for _, line := range []string{
		"submit b -7 -5 -0.25 --partition -1 --json",
		"submit --json --partition -1 b -7 -5 -0.25",
		"submit b -7 -5 --partition=-1 --json -- -0.25",
		"submit b -7 q=-0.25 --json p=-5 --partition -1",
	} {
		sh.says(`"member":"-7","score":-5,"fields":{"p":-5,"q":-0.25}`, strings.Fields(line)...)
	}
	sh.prints("PARTITION  ENTRIES\n-1               1\n", "boards", "b")
	sh.ok("submit", "b", "m", "-10", "3", "--partition", "-1")
	sh.prints(`
RANK  MEMBER    P      Q
   1  -7       -5  -0.25
   2  m       -10   3.00
2 of 2 entries
`, "top", "b", "--partition", "-1")
	sh.fails("needs an argument", "submit", "b", "m", "-5", "--partition")
	sh.fails("has 2 fields", "submit", "b", "m", "1", "2", "3")
	sh.fails("given twice", "submit", "b", "m", "1", "p=2")
}

func TestUsersTextCannotDriveTheTerminal(t *testing.T) {
	const hostile = "a\x1b[2J\u009b\u202e\r\x7fz"
	var table, document strings.Builder
	if err := printTable(&table, []column{{title: hostile}}, [][]string{{hostile}}); err != nil {
		t.Fatal(err)
	}
	if err := printJSON(&document, hostile); err != nil {
		t.Fatal(err)
	}
	_, _, message := shell{t: t}.run(t.Context(), []string{"apply", hostile})
	for _, got := range []string{table.String(), document.String(), message} {
		if strings.ContainsAny(got, "\x1b\u009b\u202e\r\x7f") || !strings.Contains(got, `\u202e`) {
			t.Errorf("printed %q", got)
		}
	}
}

func TestSubmitRefusesAnEmptyID(t *testing.T) {
	shell{t: t}.fails("--id is empty", "submit", "b", "ann", "1", "--id", "", "--key", "unused")
}

func TestTiersAndHistogram(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: b, tiers: {levels: [{name: Gold, from: 10}]}}")
	sh.ok("submit", "b", "ann", "15")
	sh.ok("submit", "b", "bob", "1")
	sh.prints("RANK  MEMBER  SCORE  TIER\n   1  ann        15  Gold #1\n1 of 2 entries\n", "top", "b", "--tier", "Gold")
	sh.prints("TIER  ENTRIES\nGold        1\n", "tiers", "b")
	sh.says(" 10   19        1  ####", "histogram", "b", "--buckets", "2")
}
