package service

import (
	"cmp"
	"context"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/recent"
	"github.com/laurel/laurel/internal/store"
)

func checkRecent(player []byte, list string) error {
	return cmp.Or(board.CheckID("player", player), board.CheckID("list", list))
}

// PushRecent puts an item at the front of one of a player's lists, and returns the list.
func (s *Service) PushRecent(ctx context.Context, c Caller, player []byte, list, item string) (items []recent.Item, err error) {
	if err := cmp.Or(checkRecent(player, list), board.CheckID("item", item)); err != nil {
		return nil, err
	}
	err = s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		items = recent.Push(tx, player, list, recent.Item{ID: item, At: s.clock().UTC()})
		return nil
	})
	return items, err
}

// Recent returns one of a player's lists, newest first.
func (s *Service) Recent(ctx context.Context, c Caller, player []byte, list string) (items []recent.Item, err error) {
	if err := checkRecent(player, list); err != nil {
		return nil, err
	}
	err = s.oversee(ctx, c, access.Reader, func(r store.Reader) error {
		items = recent.List(r, player, list)
		return nil
	})
	return items, err
}

// ClearRecent empties one of a player's lists.
func (s *Service) ClearRecent(ctx context.Context, c Caller, player []byte, list string) error {
	if err := checkRecent(player, list); err != nil {
		return err
	}
	return s.administer(ctx, c, access.Writer, func(tx store.Tx) error {
		recent.Clear(tx, player, list)
		return nil
	})
}
