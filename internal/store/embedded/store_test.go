package embedded

import (
	"testing"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/storetest"
)

func TestConformance(t *testing.T) {
	for name, opts := range map[string]Options{"Default": {}, "ConstantCheckpoints": {minJournalBytes: 1}} {
		t.Run(name, func(t *testing.T) {
			storetest.Run(t, storetest.Harness{New: func(t *testing.T) storetest.Opener {
				dir := t.TempDir()
				return func() (store.Store, error) { return Open(dir, opts) }
			}})
		})
	}
}
