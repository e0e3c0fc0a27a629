package keyspace

import (
	"context"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/expiry"
	"github.com/laurel/laurel/internal/profile"
	"github.com/laurel/laurel/internal/store"
)

const reclaimStep = 500

// Reclaim removes the keys that have expired at now, in Unix nanoseconds, and
// the builds that were abandoned. It writes nothing if there are none.
func Reclaim(ctx context.Context, st store.Store, now int64) error {
	var due []store.Key
	err := st.View(ctx, func(r store.Reader) error {
		due = expiry.Due(r, now/1e6, 1)
		return nil
	})
	for err == nil && len(due) > 0 {
		err = st.Update(ctx, func(tx store.Tx) error {
			due = expiry.Due(tx, now/1e6, reclaimStep)
			for _, key := range due {
				if id := string(key[1:]); key.Space() == store.Profiles {
					expired := profile.Lookup(tx, id, now)
					expired.Delete(tx)
				} else if err := catalog.Reclaim(tx, id); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return err
}
