package board

import (
	"bytes"
	"encoding/json"

	"github.com/laurel/laurel/internal/schedule"
)

type stored struct {
	Definition
	Eras      []schedule.Era `json:"eras,omitempty"`
	Followers []string       `json:"followers,omitempty"`
}

// Stored returns the text that Load makes the same rules from. It holds no id.
func (r *Rules) Stored() ([]byte, error) {
	s := stored{Definition: r.Definition, Eras: r.Eras, Followers: r.Followers}
	s.ID = ""
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // escapes could take a grant past its limit
	err := encoder.Encode(s)
	return bytes.TrimSpace(text.Bytes()), err
}

// Load reads what Stored wrote.
func Load(text []byte) (*Rules, error) {
	var s stored
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, err
	}
	rules, err := Compile(s.Definition)
	if err != nil {
		return nil, err
	}
	if rules.Followers = s.Followers; s.Eras == nil {
		return rules, nil
	}
	return rules.WithEras(s.Eras)
}
