// Package storetest is the conformance suite that every store.Store must pass.
//
// Most tests run one script on the store and on a model made of sorted slices,
// and compare what the two runs saw. Every test ends with the store's own check.
package storetest

import (
	"testing"

	"github.com/laurel/laurel/internal/store"
)

// Opener opens one body of data. The suite closes each store before it opens the next.
type Opener func() (store.Store, error)

// Harness connects the suite to one kind of store.
type Harness struct {
	// New prepares empty storage that lasts until t ends.
	New func(t *testing.T) Opener
	// Hot is the TableRef.Hot of the suite's tables.
	Hot int
}

// Run runs the suite as subtests of t.
func Run(t *testing.T, h Harness) {
	for _, test := range []struct {
		name string
		run  func(*fixture)
	}{
		{"Empty", testEmpty},
		{"Ranks", testRanks},
		{"Spans", testSpans},
		{"Replace", testReplace},
		{"Clear", testClear},
		{"DropBoard", testDropBoard},
		{"Hints", testHints},
		{"AwkwardRows", testAwkwardRows},
		{"AwkwardTableNames", testAwkwardTableNames},
		{"KeyedState", testKeyedState},
		{"AwkwardKeys", testAwkwardKeys},
		{"Discard", testDiscard},
		{"Rollback", testRollback},
		{"ReadYourWrites", testReadYourWrites},
		{"DependentReads", testDependentReads},
		{"UpdateThenView", testUpdateThenView},
		{"LargeTransactions", testLargeTransactions},
		{"Stamp", testStamp},
		{"Snapshot", testSnapshot},
		{"ConcurrentIncrements", testConcurrentIncrements},
		{"ConcurrentPhantoms", testConcurrentPhantoms},
		{"ViewsUnderWrites", testViewsUnderWrites},
		{"SnapshotsUnderWrites", testSnapshotsUnderWrites},
		{"RandomSmallTables", testRandomSmallTables},
		{"RandomLargeTables", testRandomLargeTables},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(newFixture(t, h)) })
	}
}
