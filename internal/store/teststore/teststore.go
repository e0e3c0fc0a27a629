// Package teststore lets a feature's tests run on every kind of store. A
// package that uses it calls testserver.Main from its TestMain.
package teststore

import (
	"testing"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/embedded"
)

// Kind is one kind of store.
type Kind struct {
	Name string
	// New prepares empty storage that lasts until t ends, and returns a
	// function that opens it. The caller closes each store that it opens.
	New func(t *testing.T) (open func() store.Store)
}

// Embedded keeps its data in a temporary directory.
var Embedded = Kind{Name: "embedded", New: func(t *testing.T) func() store.Store {
	dir := t.TempDir()
	return opener(t, func() (store.Store, error) { return embedded.Open(dir, embedded.Options{}) })
}}

// Each runs test as a subtest for each kind of store.
func Each(t *testing.T, test func(*testing.T, Kind)) {
	for _, kind := range []Kind{Embedded} {
		t.Run(kind.Name, func(t *testing.T) { test(t, kind) })
	}
}

func opener(t *testing.T, open func() (store.Store, error)) func() store.Store {
	return func() store.Store {
		st, err := open()
		if err != nil {
			t.Fatal(err)
		}
		return st
	}
}
