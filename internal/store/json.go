package store

import (
	"encoding/json"
	"fmt"
)

// Records that are off the hot paths are stored as JSON. They are Laurel's own
// plain structs behind the store's checksums, so a failure here is a bug: it
// panics, which fails the one request or job that met it.

// MustJSON encodes a record.
func MustJSON(record any) []byte {
	value, err := json.Marshal(record)
	if err != nil {
		panic(fmt.Errorf("store: encoding a %T: %w", record, err))
	}
	return value
}

// FromJSON decodes a record, or returns nil for a nil value.
func FromJSON[T any](value []byte) *T {
	if value == nil {
		return nil
	}
	record := new(T)
	if err := json.Unmarshal(value, record); err != nil {
		panic(fmt.Errorf("store: decoding a %T: %w", record, err))
	}
	return record
}

// GetJSON is Reader.Get for a record.
func GetJSON[T any](r Reader, key Key) *T { return FromJSON[T](r.Get(key)) }

// ScanJSON is Reader.Scan for records.
func ScanJSON[T any](r Reader, from, to Key, limit int) []*T {
	pairs := r.Scan(from, to, limit)
	records := make([]*T, len(pairs))
	for i, pair := range pairs {
		records[i] = FromJSON[T](pair.Value)
	}
	return records
}
