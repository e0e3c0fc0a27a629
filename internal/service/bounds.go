package service

import (
	"bytes"
	"slices"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
)

func checkRange(name string, n, least, most int) error {
	switch {
	case n < least:
		return problem.New(problem.Invalid, "%s is %d: the least is %d", name, n, least)
	case n > most:
		return problem.New(problem.Invalid, "%s is %d: the limit is %d", name, n, most)
	}
	return nil
}

func checkRows(name string, n int) error {
	if n > limit.BatchRows {
		return problem.New(problem.TooLarge, "%s has %d items: the limit is %d, so send them in parts", name, n, limit.BatchRows)
	}
	return nil
}

func checkIDs(name string, ids [][]byte) error {
	if err := checkRows(name, len(ids)); err != nil {
		return err
	}
	for i, id := range ids {
		if err := board.CheckID("the id", id); err != nil {
			return problem.New(problem.Invalid, "%s[%d]: %v", name, i, err)
		}
	}
	return nil
}

// idSet checks a list of ids, and returns it sorted and without repeats.
func idSet(name string, ids [][]byte) ([][]byte, error) {
	if err := checkIDs(name, ids); err != nil {
		return nil, err
	}
	return slices.CompactFunc(slices.SortedFunc(slices.Values(ids), bytes.Compare), bytes.Equal), nil
}

func checkReason(reason string) error {
	if len(reason) > limit.ReasonBytes {
		return problem.New(problem.TooLarge, "reason has %d bytes: the limit is %d", len(reason), limit.ReasonBytes)
	}
	return nil
}
