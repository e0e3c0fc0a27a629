import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.zset.Aggregate;
import org.springframework.data.redis.connection.zset.Weights;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.ScanOptions;
import org.springframework.data.redis.core.SessionCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.ZSetOperations.TypedTuple;

/** A week of a game's leaderboard, through Spring's RedisTemplate on Lettuce. */
final class WithSpring extends Fixture {
    public static void main(String[] args) {
        var server = new RedisStandaloneConfiguration(HOST, PORT);
        server.setPassword(PASSWORD);
        var connections = new LettuceConnectionFactory(server);
        connections.start();

        if (ON_LAUREL) {
            var serializing = new RedisTemplate<String, String>();
            serializing.setConnectionFactory(connections);
            serializing.afterPropertiesSet();
            expectRefusal("UTF-8", () -> serializing.opsForZSet().add("weekly", "ann", 90));
        }
        play(new StringRedisTemplate(connections));
        connections.destroy();
    }

    private static void play(RedisTemplate<String, String> redis) {
        var boards = redis.opsForZSet();
        expect(boards.add("weekly", Set.of(entry("ann", 90), entry("bob", 75), entry("cy", 60), entry("dee", 1.2e7))), 4L);
        expect(boards.addIfAbsent("weekly", "eve", 30), true);
        expect(boards.incrementScore("weekly", "bob", 25), 100.0);
        expect(boards.score("weekly", "ann"), 90.0);
        expect(boards.score("weekly", "bob", "nobody"), Arrays.asList(100.0, null));
        expect(boards.reverseRank("weekly", "nobody"), null);
        expect(boards.reverseRank("weekly", "ann"), 2L);
        expect(List.copyOf(boards.reverseRangeWithScores("weekly", 0, 1)), List.of(entry("dee", 1.2e7), entry("bob", 100)));
        expect(List.copyOf(boards.reverseRange("weekly", 1, 3)), List.of("bob", "ann", "cy"));
        expect(List.copyOf(boards.reverseRangeByScore("weekly", Double.NEGATIVE_INFINITY, 99, 1, 2)), List.of("cy", "eve"));
        expect(boards.remove("weekly", "eve", "nobody"), 1L);
        try (var cursor = boards.scan("weekly", ScanOptions.NONE)) {
            expect(cursor.stream().map(TypedTuple::getValue).sorted().toList(), List.of("ann", "bob", "cy", "dee"));
        }

        expect(redis.executePipelined(new SessionCallback<Object>() {
            @Override
            public <K, V> Object execute(RedisOperations<K, V> session) {
                boards.add("daily", "ann", 5.5);
                boards.incrementScore("daily", "fay", 7000);
                return null;
            }
        }), List.of(true, 7000.0));

        expect(boards.unionAndStore("weekly", List.of("daily"), "season", Aggregate.SUM, Weights.of(1, 2)), 5L);
        expect(redis.expire("season", Duration.ofHours(1)), true);

        expect(redis.execute(new SessionCallback<List<Object>>() {
            @Override
            public <K, V> List<Object> execute(RedisOperations<K, V> session) {
                session.multi();
                boards.incrementScore("weekly", "cy", 50);
                boards.reverseRank("weekly", "cy");
                redis.delete(List.of("daily"));
                return session.exec();
            }
        }), List.of(110.0, 1L, 1L));

        var profiles = redis.<String, String>opsForHash();
        var profile = Map.of("name", "Ann 🏆", "level", "7");
        profiles.putAll("user:info:ann", profile);
        expect(profiles.entries("user:info:ann"), profile);
        expect(profiles.multiGet("user:info:ann", List.of("level", "clan")), Arrays.asList("7", null));
    }

    private static TypedTuple<String> entry(String member, double score) {
        return TypedTuple.of(member, score);
    }
}
