package catalog

import (
	"bytes"

	"github.com/laurel/laurel/internal/store"
)

// Resolver finds the boards behind keys of the Redis port. It always reads the
// store, but allocates nothing when it finds what it found last time.
type Resolver struct {
	key       store.Key
	record    []byte
	board     Board
	partition string
}

// Resolve returns the board, expired or not, that has key as its id or within
// its redis_key, and the partition that the key names.
func (v *Resolver) Resolve(r store.Reader, key []byte) (b Board, partition string, err error) {
	record := v.read(r, key)
	if record == nil {
		id, part := findMapping(r, key)
		if id != nil {
			record = v.read(r, id)
		}
		if record == nil {
			return Board{ID: string(key)}, "", nil
		}
		if v.partition != string(part) {
			v.partition = string(part)
		}
		key, partition = id, v.partition
	}
	if v.board.ID != string(key) || !bytes.Equal(record, v.record) {
		if v.board, err = decode(string(key), record); err != nil {
			return Board{}, "", err
		}
		v.record = append(v.record[:0], record...)
	}
	return v.board, partition, nil
}

func (v *Resolver) read(r store.Reader, id []byte) []byte {
	v.key = append(append(v.key[:0], byte(store.Boards)), id...)
	return r.Get(v.key)
}
