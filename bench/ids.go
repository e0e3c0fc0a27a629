package main

import (
	"context"
	"fmt"
)

// idsSuite stores request ids in steps, which show whether speed falls or
// memory grows with their number. The last step is the one that counts, and it
// starts without a pause, amid whatever compaction the others left.
func idsSuite(b *bench, sizes []int) error {
	const steps, target = 5, 100_000
	return each(b.populations(sizes, uniform), func(p *population) error {
		return b.withEmbedded("{}", func(laurel *service) error {
			if err := laurel.fill(p); err != nil {
				return err
			}
			printHeading(fmt.Sprintf("Batches of %d with request ids: %v; %d connections", batchRows, p, batchConns),
				"Ids stored", "Rows /s", "Batch p99", "Resident", "Peak", "Target")
			rows := (b.ids + steps - 1) / steps
			for step := range steps + 1 {
				r, err := batches(rows, batchRows, p.appendNextWithID).run(context.Background(), laurel.Addr)
				if err != nil {
					return err
				}
				m, err := memoryOf(laurel.Process)
				if err != nil {
					return err
				}
				rate := float64(rows) / r.elapsed.Seconds()
				printRow(whole(float64(step*rows))+" to "+whole(float64((step+1)*rows)), whole(rate), millis(r.p99()),
					megabytes(m.resident), megabytes(m.peak), verdict(whole(target), step*rows == 50*million, rate >= target))
			}
			return nil
		})
	})
}
