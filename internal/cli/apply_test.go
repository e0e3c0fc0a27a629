package cli

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestApplyChecksEveryBoardFirst(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: totals, operator: add}, {id: same}")
	sh.ok("submit", "totals", "ann", "5")

	forgetful := sh.piping("boards: [{id: new}, {id: same}, {id: totals}]")
	forgetful.fails(`board "totals"`, "apply", "-")
	sh.piping("boards: [{id: new}, {id: typo, operater: add}]").fails("operater", "apply", "-")
	forgetful.prints(`
BOARD   CHANGE
new     would be created
same    would be unchanged
totals  would be updated
`, "apply", "-", "--force", "--dry-run")
	sh.fails("new", "top", "new")
	sh.says(`"score":10`, "submit", "totals", "ann", "5", "--json")

	forgetful.says("totals  updated", "apply", "-", "--force")
	sh.says(`"score":5`, "submit", "totals", "ann", "5", "--json")
}

func TestExampleFileApplies(t *testing.T) {
	sh := newShell(t)
	sh.ok("apply", "../../examples/boards.yaml")
	sh.says("seconds asc", "boards")
}

func TestBoardFileForms(t *testing.T) {
	const want = `{"fields":[{"max":9007199254740993,"min":-0.10,"name":"1"}],"id":"007","public":true,"title":"😀"}`
	const yaml = "boards:\n  - id: 007\n    title: 😀\n    public: True\n    fields: [{name: 1, min: -0.10, max: +9_007_199_254_740_993}]\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(yaml)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{
		yaml, "\ufeff" + yaml, utf16, strings.ReplaceAll(yaml, "\n", "\r\n"), "---\n" + yaml + "---\n",
		strings.Replace(yaml, "public: True", "<<: {public: true, title: other}", 1),
		"\ufeff{\n\t\"boards\": [" + want + "]}",
	} {
		boards, err := parseBoardFile(strings.NewReader(file))
		if err != nil || len(boards) != 1 || boards[0].id != "007" || string(boards[0].definition) != want {
			t.Errorf("%q gave %s; error: %v", file, boards, err)
		}
	}
}

func TestAGrantKeepsItsTypes(t *testing.T) {
	const want = `{"id":"1","rewards":[{"grant":{"id":1001,"items":[{"id":"7","name":true}]}}]}`
	boards, err := parseBoardFile(strings.NewReader(`boards: [{id: 1, rewards: [{grant: {id: 1001, items: [{id: "7", name: true}]}}]}]`))
	if err != nil || string(boards[0].definition) != want {
		t.Errorf("got %s; error: %v", boards, err)
	}
}

func TestBadBoardFilesAreExplained(t *testing.T) {
	for file, want := range map[string]string{
		"# nothing":                           "empty",
		"boards:\n\t- id: a":                  "tabs",
		"- id: a":                             "one key, boards",
		"board: [{id: a}]":                    `unknown key "board"`,
		"boards: {a: {}}":                     "list of boards",
		"boards: [{id: a}, {title: b}]":       "board 2 of the list has no id",
		"boards: [{id: a}, {id: a}]":          "defined twice",
		"boards:\n- id: a\n  id: b":           "line 3",
		"boards: []\n---\nboards: [{id: a}]":  "first YAML document",
		"boards: &loop [*loop]":               "contains itself",
		"boards: [{id: a, title: caf\xe9 x}]": "save it as UTF-8",
	} {
		if _, err := parseBoardFile(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}
