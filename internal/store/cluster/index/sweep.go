package index

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// spaceLife is how long a space counts as used after its last Announce.
const spaceLife = time.Hour

func (c *Client) spaceKey(space uint64) string { return fmt.Sprintf("%s{%x}:used", c.prefix, space) }

// Announce keeps other databases' sweeps off a space for an hour.
func (c *Client) Announce(ctx context.Context, space uint64) error {
	return c.redis.Do(ctx, c.redis.B().Set().Key(c.spaceKey(space)).Value("").Ex(spaceLife).Build()).Error()
}

// Sweep removes the indexes of the own space that live does not return, and
// those of spaces that nobody announces. Other keys are never touched.
func (c *Client) Sweep(ctx context.Context, own uint64, live func(tables []uint64) (map[uint64]bool, error)) error {
	for _, node := range c.redis.Nodes() {
		for cursor, started := uint64(0), false; cursor != 0 || !started; started = true {
			page, err := node.Do(ctx, node.B().Scan().Cursor(cursor).Match(c.prefix+"{*").Count(1000).Build()).AsScanEntry()
			if err != nil {
				return err
			}
			if err := c.sweepKeys(ctx, page.Elements, own, live); err != nil {
				return err
			}
			cursor = page.Cursor
		}
	}
	return nil
}

func (c *Client) sweepKeys(ctx context.Context, names []string, own uint64, live func([]uint64) (map[uint64]bool, error)) error {
	found := make(map[uint64][]uint64)
	for _, name := range names {
		var k Key
		if _, err := fmt.Sscanf(strings.TrimPrefix(name, c.prefix), "{%x.%d}:", &k.Space, &k.Table); err == nil {
			found[k.Space] = append(found[k.Space], k.Table)
		}
	}
	for space, tables := range found {
		var keep map[uint64]bool
		var used bool
		var err error
		if space == own {
			keep, err = live(tables)
		} else {
			used, err = c.redis.Do(ctx, c.redis.B().Exists().Key(c.spaceKey(space)).Build()).AsBool()
		}
		for _, table := range tables {
			if err == nil && !used && !keep[table] {
				err = c.Remove(ctx, Key{space, table})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
