package service

import (
	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/profile"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// visibleBoards is catalog.List among the boards that c may see, so that not even a cursor names another.
func visibleBoards(r store.Reader, c Caller, after string, most int) (visible []catalog.Board, err error) {
	step := most
	if c.Confined() {
		step = limit.PageRows
	}
	for len(visible) < most {
		boards, err := catalog.List(r, after, step)
		for _, b := range boards {
			if after = b.ID; c.MaySee(b.ID) && len(visible) < most {
				visible = append(visible, b)
			}
		}
		if err != nil || len(boards) < step {
			return visible, err
		}
	}
	return visible, nil
}

// hidePrivateFields leaves a caller without a key only the fields that the board lists in public_profile.
func hidePrivateFields(c Caller, l *standings.Listing) error {
	if c.Role() >= access.Reader {
		return nil
	}
	for i, object := range l.Profiles {
		var err error
		if l.Profiles[i], err = profile.Only(object, l.PublicProfile); err != nil {
			return err
		}
	}
	return nil
}
