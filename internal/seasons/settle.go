package seasons

import (
	"context"
	"errors"

	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/rewards"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/webhook"
)

// SettleJob is the kind of job that takes what has been sealed to its final state.
const SettleJob = "settle"

// clearsAtOnce is how many partitions one transaction clears.
const clearsAtOnce = 1000

// settlement is the job's payload. Each step saves it with its effect.
type settlement struct {
	catalog.Owner
	Period    schedule.Period `json:"period"`
	Partition string          `json:"partition,omitempty"`

	// Draft is the archive that the latest attempt was writing.
	Draft archive.ID `json:"draft,omitzero"`
	// Cleared is the last partition whose live table is gone.
	Cleared string `json:"cleared,omitempty"`
	// Reseated is the last cohort of a league whose members have their new divisions.
	Reseated string           `json:"reseated,omitempty"`
	Paid     rewards.Progress `json:"paid,omitzero"`
}

// Settler returns the handler of SettleJob.
func Settler(cache *archive.Cache, reseater Reseater) jobs.Handler {
	return catalog.Handler(2, func(ctx context.Context, task catalog.Task, saved *settlement) error {
		s := &settling{task: task, saved: *saved, cache: cache, reseater: reseater}
		for _, step := range []func(context.Context) error{s.followPartitions, s.archive, s.release, s.promote, s.pay, s.finish} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

type settling struct {
	task     catalog.Task
	cache    *archive.Cache
	reseater Reseater
	saved    settlement
	seal     *catalog.Seal
}

// update runs one step's transaction on the sealed period. Its changes to next are saved with it.
func (s *settling) update(ctx context.Context, write func(tx store.Tx, b *catalog.Board, next *settlement) error) error {
	var next settlement
	err := s.task.Update(ctx, func(tx store.Tx, present *catalog.Board) error {
		b := present.In(s.saved.Period)
		next = s.saved
		if s.seal = b.Seal(tx, next.Partition); s.seal == nil {
			return errors.New("the seal is missing")
		}
		err := write(tx, &b, &next)
		if next != s.saved {
			s.task.Save(tx, next)
		}
		return err
	})
	if err == nil {
		s.saved = next
	}
	return err
}

// followPartitions lets the partitions that were sealed before their period settle
// first. Their tables are then gone, and a settled period has paid everyone.
func (s *settling) followPartitions(ctx context.Context) error {
	for s.saved.Partition == "" {
		var earlier *jobs.Job
		err := s.task.Store().View(ctx, func(r store.Reader) error {
			earlier = jobs.FirstBelow(r, s.task.ID)
			return nil
		})
		if err != nil || earlier == nil {
			return err
		}
		if err := s.task.Await(ctx, earlier.ID); err != nil {
			return err
		}
	}
	return nil
}

// archive copies the sealed tables, and turns readers to the copy in one commit.
func (s *settling) archive(ctx context.Context) error {
	var tables store.TableID
	err := s.update(ctx, func(tx store.Tx, b *catalog.Board, next *settlement) error {
		if s.seal.Archive.Serial != 0 {
			return nil
		}
		if next.Draft.Serial != 0 {
			next.Draft.Discard(tx)
		}
		next.Draft = s.seal.Archive
		next.Draft.Serial = uint64(tx.Stamp(s.task.Now()))
		if tables = b.Table(next.Partition).TableID; next.Partition == "" {
			tables = b.AllTables()
		}
		return nil
	})
	if err != nil || s.seal.Archive.Serial != 0 {
		return err
	}
	source, err := s.task.Store().Snapshot(ctx, tables)
	if err != nil {
		return err
	}
	defer source.Close()
	draft := s.task.NewArchive(ctx, s.saved.Draft)
	if err := source.Rows(ctx, func(table store.TableID, rows []byte) error { return draft.Add(table.Partition, rows) }); err != nil {
		return err
	}
	total, err := draft.Finish()
	if err != nil {
		return err
	}
	return s.update(ctx, func(tx store.Tx, b *catalog.Board, next *settlement) error {
		s.seal.Archive, s.seal.Total, next.Draft = next.Draft, total, archive.ID{}
		b.SaveSeal(tx, s.seal)
		publish(tx, b, s.seal)
		return nil
	})
}

// publish changes a resident record, by which a view that is under way learns that it must start again.
func publish(tx store.Tx, b *catalog.Board, seal *catalog.Seal) {
	if seal.Partition == "" {
		if b.DeleteLive(tx); b.Source != nil && b.Source.By == board.Groups {
			b.ForgetGroups(tx)
		}
		noteLatest(tx, b, seal)
		return
	}
	live, _ := b.Live(tx)
	live.PartitionSeals++
	b.SaveLive(tx, live)
}

// noteLatest makes a period's archive the one that entries are compared with, unless a later period has one.
func noteLatest(tx store.Tx, b *catalog.Board, seal *catalog.Seal) {
	if last := b.State(tx).LastPeriod; last.Archive.Serial == 0 || last.Period.Start < b.Period.Start {
		b.UpdateState(tx, func(s *catalog.State) {
			s.LastPeriod = seal.Landmark()
			s.LastPeriod.Partial = seal.Partial
		})
	}
}

// release clears the live tables that the archive has replaced.
func (s *settling) release(ctx context.Context) error {
	for more := true; more; {
		err := s.update(ctx, func(tx store.Tx, b *catalog.Board, next *settlement) error {
			from := next.Cleared
			if from != "" {
				from += "\x00"
			}
			partitions := s.seal.Archive.Partitions(tx, from, clearsAtOnce)
			for _, partition := range partitions {
				webhook.Flush(tx, b, partition, s.task.Now())
				tx.Edit(b.Table(partition)).Clear()
				next.Cleared = partition
			}
			more = len(partitions) == clearsAtOnce
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *settling) pay(ctx context.Context) error {
	rules, err := s.seal.Compiled()
	for err == nil && len(rules.Rewards) > 0 && !s.saved.Paid.Done {
		var round rewards.Round
		err = s.task.Store().View(ctx, func(r store.Reader) (err error) {
			round, err = rewards.Next(r, s.cache, rules, &s.seal.Frozen, s.saved.Paid)
			return err
		})
		if err == nil {
			err = s.update(ctx, func(tx store.Tx, _ *catalog.Board, next *settlement) error {
				next.Paid = round.Record(tx)
				return nil
			})
		}
		if !s.saved.Paid.Done {
			s.task.Rest()
		}
	}
	return err
}

func (s *settling) finish(ctx context.Context) error {
	return s.update(ctx, func(tx store.Tx, b *catalog.Board, next *settlement) error {
		if s.task.Finish(tx); b.League != nil {
			wake(tx, b, s.task.Now())
		}
		return conclude(tx, b, s.seal, next.Paid.Winners, s.task.Now())
	})
}

// conclude shows the rewards and announces the closing.
func conclude(tx store.Tx, b *catalog.Board, seal *catalog.Seal, winners int, now int64) error {
	subject := webhook.Subject{Board: b.ID, Period: b.PeriodName(b.Period.ID), Partition: seal.Partition}
	seal.Settled = true
	b.SaveSeal(tx, seal)
	expireLater(tx, b, now)
	if seal.Partition == "" {
		wakeFollowers(tx, b, now)
		releaseSources(tx, b, now)
	}
	webhook.Emit(tx, webhook.PeriodClosed, b.ID, now, struct {
		webhook.Subject
		Total int `json:"total"`
	}{subject, seal.Total})
	if winners == 0 {
		return nil
	}
	rules, err := seal.Compiled()
	if err != nil {
		return err
	}
	rewards.Publish(tx, seal.Archive, b.ID, subject.Period, rules, now)
	webhook.Emit(tx, webhook.RewardsIssued, b.ID, now, struct {
		webhook.Subject
		Winners int `json:"winners"`
	}{subject, winners})
	return nil
}
