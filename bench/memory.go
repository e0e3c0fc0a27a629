package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/laurel/laurel/internal/limit"
)

func (s *service) settledMemory() (memory, error) {
	if err := s.settle(); err != nil {
		return memory{}, err
	}
	return memoryOf(s.Process)
}

// rest gives the servers' allocators time to hand back what a load has left free, unless the run is only a trial.
func (b *bench) rest() {
	if b.duration >= time.Second {
		time.Sleep(20 * time.Second)
	}
}

// reportMemory passes on the memory of a loaded server, and of the same after a restart.
func reportMemory(laurel *service, verify func() error, report func(when string, m memory)) error {
	measure := func(when string) error {
		if err := verify(); err != nil {
			return err
		}
		m, err := laurel.settledMemory()
		if err == nil {
			report(when, m)
		}
		return err
	}
	if err := measure("after loading"); err != nil {
		return err
	}
	if err := laurel.Restart(); err != nil {
		return err
	}
	return measure("after a restart")
}

func memorySuite(b *bench, sizes []int) error {
	printHeading("Resident memory of the whole process, default board", "", "Resident", "Peak", "Bytes a member", "Target")
	return each(b.populations(sizes, uniform), func(p *population) error {
		return b.withEmbedded("{}", func(laurel *service) error {
			if err := laurel.fill(p); err != nil {
				return err
			}
			return reportMemory(laurel, func() error { return laurel.wantTotal("", p.members) }, func(when string, m memory) {
				perMember := float64(m.resident) / float64(p.members)
				printRow(fmt.Sprintf("%v, %s", p, when), megabytes(m.resident), megabytes(m.peak), whole(perMember),
					verdict("under 90", p.members == 10*million, perMember < 90))
			})
		})
	})
}

func partitionsSuite(b *bench, _ []int) error {
	const size = 20
	p := &population{members: b.partitions * size, shape: uniform}
	return b.withEmbedded(`{"partitions":"independent"}`, func(laurel *service) error {
		loaded, err := batches(p.members, limit.BatchRows, func(dst []byte, member int) []byte {
			dst = append(p.appendFirst(dst, member), `,"partition":"room-`...)
			return append(strconv.AppendInt(dst, int64(member/size), 10), '"')
		}).run(context.Background(), laurel.Addr)
		if err != nil {
			return err
		}

		printHeading(fmt.Sprintf("%s partitions of %d members, loaded in %s", count(b.partitions), size, seconds(loaded.elapsed)),
			"", "Resident", "Peak", "Bytes a partition", "Target")
		verify := func() error {
			return each([]int{0, b.partitions / 2, b.partitions - 1}, func(n int) error {
				return laurel.wantTotal(fmt.Sprint("?partition=room-", n), size)
			})
		}
		return reportMemory(laurel, verify, func(when string, m memory) {
			printRow("Whole process, "+when, megabytes(m.resident), megabytes(m.peak), whole(float64(m.resident/b.partitions)),
				verdict("under 2,500 MB", b.partitions == million, m.resident < 2500*million))
		})
	})
}
