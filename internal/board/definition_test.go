package board

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/problem"
)

var refusedDefinitions = map[string]string{
	`{"operatr":"add"}`:                      `unknown key "operatr"`,
	`{"fields":[{"name":"a","ordr":"asc"}]}`: `unknown key "ordr"`,
	`{"operator":"sum"}`:                     "use one of set, best, add",
	`{"keep":"ten"}`:                         "keep must be a whole number",
	`[]`:                                     "must be a JSON object",
	`{} {}`:                                  "followed by more text",
	`{"fields":[]}`:                          "a board has 1 to 8",
	`{"fields":[{},{},{},{},{},{},{},{},{}]}`:                      "a board has 1 to 8",
	`{"fields":[{}]}`:                                              "fields[0]: name is missing",
	`{"fields":[{"name":"At"}]}`:                                   "reserved",
	`{"fields":[{"name":"a"},{"name":"A"}]}`:                       "used twice",
	`{"fields":[{"name":"a","decimals":19}]}`:                      "use 0 to 18",
	`{"fields":[{"name":"a","min":2,"max":1}]}`:                    "min 2 is above max 1",
	`{"fields":[{"name":"a","min":0.5}]}`:                          "min: 0.5 has 1 decimal",
	`{"fields":[{"name":"a","operator":"best"}]}`:                  "use one of set, add, min, max",
	`{"fields":[{"name":"a","type":"float","decimals":1}]}`:        "leave out type float",
	`{"operator":"best","fields":[{"name":"a","operator":"max"}]}`: "keeps whole submissions",
	`{"keep":10}`: "keep needs operator best",
	`{"hot":-1}`:  "hot is -1",
}

func compileText(text string) (*Rules, error) {
	def, err := ParseDefinition([]byte(text))
	if err != nil {
		return nil, err
	}
	return Compile(def)
}

func TestUnsoundDefinitionsAreRefusedByName(t *testing.T) {
	for text, cause := range refusedDefinitions {
		if _, err := compileText(text); problem.CodeOf(err) != problem.Invalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want a refusal with %q", text, err, cause)
		}
	}
}

// FuzzDefinition checks that whatever is accepted can be stored and read back the same.
func FuzzDefinition(f *testing.F) {
	f.Add(`{"fields":[{"name":"a","decimals":2,"min":"1.5"}],"operator":"best","keep":3}`)
	for text := range refusedDefinitions {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := compileText(text)
		if err != nil {
			return
		}
		stored, err := json.Marshal(rules.Definition)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := compileText(string(stored)); err != nil || !reflect.DeepEqual(again.Definition, rules.Definition) {
			t.Fatalf("%s was stored as %s, which reads back differently: %v", text, stored, err)
		}
	})
}
