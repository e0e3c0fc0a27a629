package activity

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"
)

// Study asks how many of the players of each day, week or month came back.
type Study struct {
	// Cohorts are the whole units that share a day with the range.
	Range
	By Unit
	// After lists how many units later to look.
	After []int
	// Everyone makes a cohort of all who were active in its unit, not only those who were never active before.
	Everyone bool
}

// Cohort is the players of one day, week or month.
type Cohort struct {
	Range
	Players int `json:"players"`
	// Retained leaves out the units that have not begun.
	Retained []Return `json:"retained"`
}

// Return counts those of a cohort who were active in a later unit.
type Return struct {
	After  int `json:"after"`
	Active int `json:"active"`
}

// Retention carries out a study.
func (r *Reader) Retention(ctx context.Context, s Study, today Day) ([]Cohort, error) {
	units := s.By.Covering(s.Range)
	earlier := Range{From: always.From, To: units[0].From - 1}
	if s.Everyone {
		earlier.From = units[0].From
	}
	c, err := r.takeCensus(ctx, Range{From: earlier.From, To: always.To})
	if err != nil {
		return nil, err
	}
	seen, err := c.active(ctx, earlier)
	if err != nil {
		return nil, err
	}
	cohorts := make([]Cohort, len(units))
	for i, unit := range units {
		players, err := c.active(ctx, unit)
		if err != nil {
			return nil, err
		}
		if !s.Everyone {
			players.AndNot(seen)
			seen.Or(players)
		}
		cohorts[i] = Cohort{Range: unit, Players: int(players.GetCardinality())}
		if cohorts[i].Retained, err = c.returns(ctx, s, players, unit.From, today); err != nil {
			return nil, err
		}
	}
	return cohorts, nil
}

func (c *census) returns(ctx context.Context, s Study, cohort *roaring.Bitmap, start, today Day) ([]Return, error) {
	returns := []Return{}
	for _, after := range s.After {
		later := s.By.Around(start, after)
		if later.From > today {
			continue
		}
		players, err := c.active(ctx, later)
		if err != nil {
			return nil, err
		}
		returns = append(returns, Return{After: after, Active: int(cohort.AndCardinality(players))})
	}
	return returns, nil
}
