package catalog

import (
	"sync"

	"github.com/laurel/laurel/internal/board"
)

// Memo decodes records that most requests read, once each. It goes by their
// bytes, so it is never stale. What it returns is shared and must not be changed.
type Memo[T any] struct {
	decode func([]byte) (*T, error)
	limit  int
	mu     sync.RWMutex
	byText map[string]*T
}

// NewMemo returns a Memo of decode, which starts afresh when it holds limit records.
func NewMemo[T any](limit int, decode func([]byte) (*T, error)) *Memo[T] {
	return &Memo[T]{decode: decode, limit: limit, byText: make(map[string]*T)}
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
	if len(m.byText) >= m.limit {
		clear(m.byText)
	}
	m.byText[string(text)] = value
	return value, nil
}

var compiled = NewMemo(200_000, board.Load)
