package clienttest

import (
	"errors"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

func TestGoRedis(t *testing.T) {
	onEachTarget(t, func(t *testing.T, to target) {
		ctx, rdb := t.Context(), to.connect(t)
		expect(t, rdb.ZAdd(ctx, "weekly", z("ann", 90), z("bob", 75), z("cy", 60), z("dee", 1.2e7), z("eve", 30)), 5)
		expect(t, rdb.ZIncrBy(ctx, "weekly", 25, "bob"), 100)
		expect(t, rdb.ZAddGT(ctx, "weekly", z("ann", 80)), 0)
		expect(t, rdb.ZRevRankWithScore(ctx, "weekly", "ann"), redis.RankScore{Rank: 2, Score: 90})
		if err := rdb.ZRevRank(ctx, "weekly", "nobody").Err(); !errors.Is(err, redis.Nil) {
			t.Errorf("the rank of a stranger gives %v, want redis.Nil", err)
		}
		expect(t, rdb.ZRevRangeWithScores(ctx, "weekly", 0, 1), []redis.Z{z("dee", 1.2e7), z("bob", 100)})
		expect(t, rdb.ZRangeArgs(ctx, redis.ZRangeArgs{Key: "weekly", Start: 1, Stop: 3, Rev: true}), []string{"bob", "ann", "cy"})
		expect(t, rdb.ZCount(ctx, "weekly", "(60", "+inf"), 3)
		expect(t, rdb.ZRem(ctx, "weekly", "eve", "nobody"), 1)

		pipeline := rdb.Pipeline()
		added, total := pipeline.ZAdd(ctx, "daily", z("ann", 5.5)), pipeline.ZIncrBy(ctx, "daily", 7000, "fay")
		if _, err := pipeline.Exec(ctx); err != nil {
			t.Fatal(err)
		}
		expect(t, added, 1)
		expect(t, total, 7000)

		expect(t, rdb.ZUnionStore(ctx, "season", &redis.ZStore{Keys: []string{"weekly", "daily"}, Weights: []float64{1, 2}}), 5)
		expect(t, rdb.Expire(ctx, "season", time.Hour), true)

		transaction := rdb.TxPipeline()
		transaction.ZIncrBy(ctx, "weekly", 50, "cy")
		rank := transaction.ZRevRank(ctx, "weekly", "cy")
		transaction.Del(ctx, "daily")
		if _, err := transaction.Exec(ctx); err != nil {
			t.Fatal(err)
		}
		expect(t, rank, 1)

		expect(t, rdb.HSet(ctx, "user:info:ann", "name", "Ann 🏆", "level", 7), 2)
		expect(t, rdb.HMGet(ctx, "user:info:ann", "level", "clan"), []any{"7", nil})
	})
}
