package resp_test

import (
	"testing"
	"time"

	"github.com/laurel/laurel/client"
)

func TestOnlyDefinedBoardsCountAsActivity(t *testing.T) {
	s := newSite(t)
	s.mustDefine("arena", `{}`)
	s.connect().script("ZADD arena 1 a 2 b -> 2\nZINCRBY arena 1 c -> 1\nZADD plain 1 d -> 1")
	yesterday := time.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly) // in case midnight has just passed
	if got := must(s.http().Actives(t.Context(), client.Dates{From: yesterday}, "")); got.Active != 3 {
		t.Errorf("%d players were active, want 3", got.Active)
	}
}
