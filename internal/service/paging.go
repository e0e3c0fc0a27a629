package service

import (
	"context"
	"strconv"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

func checkPageSize(pageSize int) error { return checkRange("limit", pageSize, 1, limit.PageRows) }

// checkListing checks the request for a page of a list whose cursor is an id.
func checkListing(after string, pageSize int) error {
	if after != "" && board.CheckID("cursor", after) != nil {
		return problem.ErrBadCursor
	}
	return checkPageSize(pageSize)
}

// cutPage takes up to pageSize items. If that leaves some out, next is the cursor of the page's last.
func cutPage[T any](items []T, pageSize int, cursor func(T) string) (page []T, next string) {
	if len(items) <= pageSize {
		return items, ""
	}
	return items[:pageSize], cursor(items[pageSize-1])
}

// pageOfIDs is cutPage for sorted ids, which it copies.
func pageOfIDs[ID string | []byte](ids []ID, pageSize int) (page []string, next string) {
	ids, next = cutPage(ids, pageSize, func(id ID) string { return string(id) })
	page = make([]string, len(ids))
	for i, id := range ids {
		page[i] = string(id)
	}
	return page, next
}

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
	if err := checkPageSize(pageSize); err != nil {
		return nil, "", err
	}
	err = s.store.View(ctx, func(r store.Reader) error {
		b, err := s.readable(r, c, boardID)
		if err != nil {
			return err
		}
		found := of.list(r, &b, before, pageSize+1)
		found, next = cutPage(found, pageSize, func(item Stored) string { return strconv.FormatInt(of.time(item), 36) })
		page = make([]Shown, 0, len(found))
		for _, item := range found {
			page = append(page, of.describe(r, &b, item))
		}
		return nil
	})
	return page, next, err
}
