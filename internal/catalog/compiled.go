package catalog

import (
	"sync"

	"github.com/laurel/laurel/internal/board"
)

const maxCompiled = 200_000

// cache holds compiled rules by their text, so an entry can never be stale.
var cache = struct {
	sync.RWMutex
	rules map[string]*board.Rules
}{rules: make(map[string]*board.Rules)}

func compiled(text []byte) (*board.Rules, error) {
	cache.RLock()
	rules := cache.rules[string(text)]
	cache.RUnlock()
	if rules != nil {
		return rules, nil
	}

	def, err := board.ParseDefinition(text)
	if err != nil {
		return nil, err
	}
	if rules, err = board.Compile(def); err != nil {
		return nil, err
	}
	cache.Lock()
	defer cache.Unlock()
	if len(cache.rules) >= maxCompiled {
		clear(cache.rules)
	}
	cache.rules[string(text)] = rules
	return rules, nil
}
