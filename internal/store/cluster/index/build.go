package index

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/rueidis"
	"golang.org/x/sync/errgroup"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

const (
	// sortBytes of rows are sorted before they are sent: Redis inserts neighbours
	// several times faster than scattered elements.
	sortBytes = 64 << 20
	// One command takes Redis about a millisecond, so other tables' reads get in between.
	commandRows  = 1000
	commandBytes = 1 << 20

	// A node that dies leaves its claim and its half-built keys to expire.
	claimLife = 3 * time.Second
	buildLife = time.Minute
)

//go:embed swap.lua
var swapSource string

var (
	swapScript = rueidis.NewLuaScript(swapSource)

	errBuildLost = errors.New("a part of the new index vanished from Redis while it was being built")
)

// Claim tells other nodes that this one is building an index, until release is
// called. It only saves work: builds that overlap do no harm. Release is nil if
// another node has the claim.
func (c *Client) Claim(ctx context.Context, k Key) (release func(), err error) {
	key := c.stem(k) + "claim"
	if err := c.redis.Do(ctx, c.redis.B().Set().Key(key).Value("").Nx().Px(claimLife).Build()).Error(); rueidis.IsRedisNil(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	holding, stop := context.WithCancel(ctx)
	go func() {
		for tick := time.Tick(claimLife / 3); holding.Err() == nil; {
			select {
			case <-tick:
				c.redis.Do(holding, c.redis.B().Pexpire().Key(key).Milliseconds(claimLife.Milliseconds()).Build())
			case <-holding.Done():
			}
		}
	}()
	return func() {
		stop()
		c.redis.Do(ctx, c.redis.B().Del().Key(key).Build())
	}, nil
}

// build fills a new set of keys beside the index.
type build struct {
	*Client
	ctx     context.Context
	senders *errgroup.Group
	keys    []string
	dense   bool

	pending      []buildRow
	pendingBytes int
	scores       atomic.Int64
}

type buildRow struct{ element, member string }

// Build makes a new index from the rows that scan passes, and swaps it in. The
// old one answers until then.
func (c *Client) Build(ctx context.Context, k Key, t *record.Table, dense bool, scan func(visit func(rows []byte) error) error) error {
	b := &build{Client: c, keys: keysAt(fmt.Sprintf("%sbuild:%x:", c.stem(k), rand.Uint64())), dense: dense}
	b.senders, b.ctx = errgroup.WithContext(ctx)
	b.senders.SetLimit(2)
	err := scan(b.add)
	if err == nil {
		err = b.flush()
	}
	if err = errors.Join(b.senders.Wait(), err); err == nil {
		err = b.swap(ctx, k, t)
	}
	if err != nil {
		c.redis.Do(ctx, c.redis.B().Unlink().Key(b.keys...).Build())
	}
	return err
}

func (b *build) add(rows []byte) error {
	for r := range row.All(rows) {
		b.pending = append(b.pending, buildRow{element(r), string(r.Member())})
	}
	if b.pendingBytes += len(rows); b.pendingBytes >= sortBytes {
		return b.flush()
	}
	return nil
}

func (b *build) flush() error {
	rows := b.pending
	b.pending, b.pendingBytes = nil, 0
	slices.SortFunc(rows, func(x, y buildRow) int { return strings.Compare(x.element, y.element) })
	for len(rows) > 0 && b.ctx.Err() == nil {
		n := 0
		for size := 0; n < min(len(rows), commandRows) && size < commandBytes; n++ {
			size += len(rows[n].element)
		}
		chunk := rows[:n]
		b.senders.Go(func() error { return b.send(chunk) })
		rows = rows[n:]
	}
	return b.ctx.Err()
}

func (b *build) send(rows []buildRow) error {
	members, order := make([]string, 0, 2*len(rows)), make([]string, 0, 2*len(rows))
	var scores []string
	for _, r := range rows {
		members, order = append(members, r.member, r.element), append(order, "0", r.element)
		if score := scoreOf(r.element); b.dense && (scores == nil || scores[len(scores)-1] != score) {
			scores = append(scores, "0", score)
		}
	}
	commands := rueidis.Commands{
		b.redis.B().Arbitrary("HSET").Keys(b.keys[membersKey]).Args(members...).Build(),
		b.redis.B().Arbitrary("ZADD").Keys(b.keys[orderKey]).Args(order...).Build(),
	}
	if b.dense {
		commands = append(commands, b.redis.B().Arbitrary("ZADD").Keys(b.keys[scoresKey]).Args(scores...).Build())
	}
	for _, key := range b.keys[:len(commands)] {
		commands = append(commands, b.redis.B().Pexpire().Key(key).Milliseconds(buildLife.Milliseconds()).Build())
	}
	for i, result := range b.redis.DoMulti(b.ctx, commands...) {
		added, err := result.ToInt64()
		if err != nil {
			return err
		}
		if b.dense && i == scoresKey {
			b.scores.Add(added)
		}
	}
	return nil
}

func (b *build) swap(ctx context.Context, k Key, t *record.Table) error {
	scores := b.scores.Load()
	if !b.dense {
		scores = -1
	}
	swapped, err := swapScript.Exec(ctx, b.redis, append(keysAt(b.stem(k)), b.keys...),
		[]string{string(t.Mark.Append(nil)), strconv.Itoa(t.Rows), strconv.Itoa(t.Indexed), strconv.FormatInt(scores, 10)}).AsBool()
	if err == nil && !swapped {
		return errBuildLost
	}
	return err
}
