import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.params.ZAddParams;
import redis.clients.jedis.params.ZParams;
import redis.clients.jedis.params.ZRangeParams;
import redis.clients.jedis.resps.Tuple;

/** A week of a game's leaderboard, through Jedis. */
final class WithJedis extends Fixture {
    public static void main(String[] args) {
        try (var jedis = RedisClient.create(HOST, PORT, null, PASSWORD)) {
            expect(jedis.zadd("weekly", Map.of("ann", 90.0, "bob", 75.0, "cy", 60.0, "dee", 1.2e7, "eve", 30.0)), 5L);
            expect(jedis.zincrby("weekly", 25, "bob"), 100.0);
            expect(jedis.zadd("weekly", 80, "ann", ZAddParams.zAddParams().gt().ch()), 0L);
            expect(jedis.zscore("weekly", "ann"), 90.0);
            expect(jedis.zmscore("weekly", "bob", "nobody"), Arrays.asList(100.0, null));
            expect(jedis.zrevrank("weekly", "nobody"), null);
            expect(jedis.zrevrankWithScore("weekly", "ann"), Map.entry(2L, 90.0));
            expect(jedis.zrangeWithScores("weekly", new ZRangeParams(0, 1).rev()), List.of(new Tuple("dee", 1.2e7), new Tuple("bob", 100.0)));
            expect(jedis.zrange("weekly", new ZRangeParams(1, 3).rev()), List.of("bob", "ann", "cy"));
            expect(jedis.zrange("weekly", new ZRangeParams(99.0, Double.NEGATIVE_INFINITY).rev().limit(1, 2)), List.of("cy", "eve"));
            expect(jedis.zrem("weekly", "eve", "nobody"), 1L);

            try (var pipeline = jedis.pipelined()) {
                pipeline.zadd("daily", 5.5, "ann");
                var total = pipeline.zincrby("daily", 7000, "fay");
                pipeline.sync();
                expect(total.get(), 7000.0);
            }

            expect(jedis.zunionstore("season", new ZParams().weights(1, 2), "weekly", "daily"), 5L);
            expect(jedis.expire("season", 3600), 1L);
            expect(jedis.keys("*ly"), Set.of("daily", "weekly"));

            try (var transaction = jedis.multi()) {
                transaction.zincrby("weekly", 50, "cy");
                transaction.zrevrank("weekly", "cy");
                transaction.del("daily");
                expect(transaction.exec(), List.of(110.0, 1L, 1L));
            }

            var profile = Map.of("name", "Ann 🏆", "level", "7");
            expect(jedis.hset("user:info:ann", profile), 2L);
            expect(jedis.hgetAll("user:info:ann"), profile);
            expect(jedis.hmget("user:info:ann", "level", "clan"), Arrays.asList("7", null));
        }
    }
}
