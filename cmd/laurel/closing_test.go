package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
)

func TestClosingsThatAreKilledPayOnce(t *testing.T) {
	const kills, members = 5, 20_000
	ok := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var scores strings.Builder
	scores.WriteString("member,score\n")
	for rank := 1; rank <= members; rank++ {
		fmt.Fprintf(&scores, "m%d,%d\n", rank, -rank)
	}

	dir := t.TempDir()
	n, interrupted := startNode(t, "LAUREL_DATA="+dir), 0
	for kill := range kills {
		id := fmt.Sprint("cup", kill)
		cup := n.client.Board(id)
		ok(cup.DefineJSON(t.Context(), []byte(`{"period":{"every":"manual"},"rewards":[{"percent":100,"grant":1}]}`), client.DefineOptions{}))
		n.run(scores.String(), "import", id, "-")

		var closer sync.WaitGroup
		closer.Go(func() {
			if _, err := cup.ClosePeriod(t.Context(), "1"); err != nil {
				interrupted++
			}
		})
		for sealed := false; !sealed; {
			present, err := cup.PeriodAt(t.Context(), time.Now())
			ok(nil, err)
			sealed = present.ID == "2"
		}
		time.Sleep(time.Duration(kill*kill) * 2 * time.Millisecond)
		n.Kill()
		closer.Wait()
		n.start()
	}
	n.Kill()
	if t.Logf("%d of %d closings were interrupted", interrupted, kills); interrupted == 0 {
		t.Skip("this machine closes too fast for the kills")
	}

	// A clock that is ahead spares the wait for the leases of the killed.
	last := servertest.Start(t, func(c *server.Config) {
		c.DataDir, c.Now = dir, func() time.Time { return time.Now().Add(time.Minute) }
	})
	c, err := client.New(last.URL(), servertest.AdminKey)
	ok(nil, err)
	for kill := range kills {
		if period, err := c.Board(fmt.Sprint("cup", kill)).ClosePeriod(t.Context(), "1"); err != nil || period.Total != members {
			t.Fatalf("board %d closed as %+v: %v", kill, period, err)
		}
	}
	for rank := members; rank > 0; rank -= 97 {
		boards, won := map[string]bool{}, 0
		for reward, err := range c.Rewards(t.Context(), fmt.Sprint("m", rank)) {
			if boards[reward.Board], won = true, won+1; err != nil || reward.Rank != rank {
				t.Fatalf("rank %d has %+v: %v", rank, reward, err)
			}
		}
		if won != kills || len(boards) != kills {
			t.Fatalf("rank %d has %d rewards from %d boards", rank, won, len(boards))
		}
	}
}
