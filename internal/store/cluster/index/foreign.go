package index

import (
	"context"
	"fmt"
	"strconv"
)

// scanCount keeps each step of a scan to about a millisecond of Redis's time.
const scanCount = 1000

// ScanSortedSet reads a sorted set that is not Laurel's, in short steps that
// only read. A member that is in the set throughout comes at least once, with
// a score that it had; one that joins or leaves meanwhile may come or not. It
// returns the set's size before and after.
func (c *Client) ScanSortedSet(ctx context.Context, key string, each func(member string, score float64) error) (before, after int, err error) {
	if before, err = c.sortedSetSize(ctx, key); err != nil {
		return 0, 0, err
	}
	for cursor, first := uint64(0), true; first || cursor != 0; first = false {
		step, err := c.redis.Do(ctx, c.redis.B().Zscan().Key(key).Cursor(cursor).Count(scanCount).Build()).AsScanEntry()
		if err != nil {
			return 0, 0, fmt.Errorf("reading %q from Redis: %w", key, err)
		}
		for pairs := step.Elements; len(pairs) >= 2; pairs = pairs[2:] {
			score, err := strconv.ParseFloat(pairs[1], 64)
			if err == nil {
				err = each(pairs[0], score)
			}
			if err != nil {
				return 0, 0, err
			}
		}
		cursor = step.Cursor
	}
	// A scan of a key that expires midway ends as if it were complete.
	after, err = c.sortedSetSize(ctx, key)
	return before, after, err
}

func (c *Client) sortedSetSize(ctx context.Context, key string) (int, error) {
	size, err := c.redis.Do(ctx, c.redis.B().Zcard().Key(key).Build()).AsInt64()
	if err != nil {
		return 0, fmt.Errorf("reading %q from Redis as a sorted set: %w", key, err)
	}
	if size == 0 {
		return 0, fmt.Errorf("there is no key %q in Redis: check its name, and the database number in the URL", key)
	}
	return int(size), nil
}
