package importer

import (
	"context"
	"fmt"
	"strconv"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/store/cluster/index"
)

// Adopt imports a Redis sorted set in place of Run, and tells remark what a
// user may not expect.
//
// Redis orders equal scores by member: ascending in ZRANGE, which shows a board
// where lower is better, and descending in ZREVRANGE. The members are sent in
// the order of arrival that gives the same on the board.
func (im *Importer) Adopt(ctx context.Context, redisURL, key string, remark func(string)) (Summary, error) {
	if len(im.rules.Fields) > 1 {
		return Summary{}, fmt.Errorf("a sorted set has one score and the board %d fields: adopt it with one, and append the others afterwards", len(im.rules.Fields))
	}
	if im.rules.Partitioned() && im.rules.League == nil && im.options.Partition == "" {
		return Summary{}, fmt.Errorf("%w with --partition", im.rules.CheckPartition(""))
	}
	redis, err := index.Open(redisURL, "")
	if err != nil {
		return Summary{}, err
	}
	defer redis.Close()

	highestFirst := im.rules.Fields[0].Order == board.Descending
	members := &sorter{descending: highestFirst != (im.rules.Ties == board.Last), runRows: runRows}
	defer members.runs.close()
	scanned := 0
	before, after, err := redis.ScanSortedSet(ctx, key, func(member string, score float64) error {
		if scanned%reportEvery == 0 {
			im.options.Progress(Scanning, scanned, -1)
		}
		scanned++
		// Redis 7.0 writes 0.1 with 17 digits; the shortest form is what its user sent.
		return members.add(member, strconv.FormatFloat(score, 'f', -1, 64))
	})
	if err != nil {
		return Summary{}, err
	}
	if before != after {
		remark(fmt.Sprintf("The set went from %d to %d members while it was read. Stop its writers and import it again to catch up.", before, after))
	}
	if highestFirst && im.rules.Ties == board.IDAscending || !highestFirst && im.rules.Ties == board.IDDescending {
		remark(fmt.Sprintf("The board has ties: %s, so equal scores stand in the reverse of Redis's order.", im.rules.Ties))
	}

	// The scores are totals already. Setting them also makes it harmless to
	// adopt a set again after it has changed, which is an import with a new id.
	if im.adds(&im.rules.Criteria[0]) {
		im.operator = board.Set
	}
	im.unit = "element"
	source, err := members.merge()
	if err != nil {
		return Summary{}, err
	}
	return im.Run(ctx, source)
}
