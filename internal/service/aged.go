package service

import (
	"context"
	"strconv"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// aged is a list of a board's that runs from new to old. Its cursor is the time of a page's last item.
type aged[Stored, Shown any] struct {
	list     func(r store.Reader, b *catalog.Board, before int64, limit int) []Stored
	time     func(Stored) int64
	describe func(store.Reader, *catalog.Board, Stored) Shown
}

// listByAge returns one page of a list to a caller who may see the board's standings.
func listByAge[Stored, Shown any](ctx context.Context, s *Service, c Caller, boardID, cursor string, pageSize int, of aged[Stored, Shown]) (page []Shown, next string, err error) {
	before := int64(schedule.Never)
	if cursor != "" {
		if before, err = strconv.ParseInt(cursor, 36, 64); err != nil {
			return nil, "", problem.ErrBadCursor
		}
	}
	if err := checkRange("limit", pageSize, 1, limit.PageRows); err != nil {
		return nil, "", err
	}
	err = s.store.View(ctx, func(r store.Reader) error {
		b, err := s.readable(r, c, boardID)
		if err != nil {
			return err
		}
		found := of.list(r, &b, before, pageSize+1)
		page, next = make([]Shown, 0, len(found)), ""
		if len(found) > pageSize {
			found, next = found[:pageSize], strconv.FormatInt(of.time(found[pageSize-1]), 36)
		}
		for _, item := range found {
			page = append(page, of.describe(r, &b, item))
		}
		return nil
	})
	return page, next, err
}
