package service

import (
	"context"
	"fmt"
	"strings"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/store"
)

// Check verifies the store, and with repair mends what can be rebuilt.
func (s *Service) Check(ctx context.Context, c Caller, repair bool) (store.Report, error) {
	if err := c.Require(access.Admin); err != nil {
		return store.Report{}, err
	}
	report, err := s.store.Check(ctx, repair)
	if len(report.Repaired) > 0 {
		s.auditAlone(ctx, c, "store.repair")
	}
	if err != nil || len(report.Faults)+len(report.Repaired) == 0 {
		return report, err
	}

	var names []string
	// A store that is too faulty to list its boards still has its report to give.
	_ = s.store.View(ctx, func(r store.Reader) error {
		boards, err := catalog.List(r, "", store.MaxSpan)
		names = nil
		for _, b := range boards {
			names = append(names, store.BoardLabel(b.Incarnation), fmt.Sprintf("board %q", b.ID))
		}
		return err
	})
	replacer := strings.NewReplacer(names...)
	for _, findings := range [][]string{report.Faults, report.Repaired} {
		for i, finding := range findings {
			findings[i] = replacer.Replace(finding)
		}
	}
	return report, nil
}
