package catalog

import (
	"sync"

	"github.com/laurel/laurel/internal/board"
)

const maxRemembered = 200_000

// Memo decodes records that most requests read, once each. It goes by their
// bytes, so it is never stale. What it returns is shared and must not be changed.
type Memo[T any] struct {
	decode func([]byte) (*T, error)
	mu     sync.RWMutex
	byText map[string]*T
}

// NewMemo returns a Memo of decode.
func NewMemo[T any](decode func([]byte) (*T, error)) *Memo[T] {
	return &Memo[T]{decode: decode, byText: make(map[string]*T)}
}

// Of returns the decoded form of text.
func (m *Memo[T]) Of(text []byte) (*T, error) {
	m.mu.RLock()
	value := m.byText[string(text)]
	m.mu.RUnlock()
	if value != nil {
		return value, nil
	}

	value, err := m.decode(text)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.byText) >= maxRemembered {
		clear(m.byText)
	}
	m.byText[string(text)] = value
	return value, nil
}

var compiled = NewMemo(board.Load)
