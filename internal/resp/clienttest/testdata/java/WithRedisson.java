import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.BatchOptions;
import org.redisson.api.BatchOptions.ExecutionMode;
import org.redisson.api.RScoredSortedSet;
import org.redisson.api.RedissonClient;
import org.redisson.api.SetUnionArgs;
import org.redisson.client.codec.StringCodec;
import org.redisson.client.protocol.ScoredEntry;
import org.redisson.codec.Kryo5Codec;
import org.redisson.config.Config;

/** A week of a game's leaderboard, through Redisson's scored sorted set. */
final class WithRedisson extends Fixture {
    public static void main(String[] args) {
        var config = new Config().setCodec(StringCodec.INSTANCE).setPassword(PASSWORD);
        config.useSingleServer().setAddress("redis://" + HOST + ":" + PORT);
        var redisson = Redisson.create(config);
        play(redisson);
        if (ON_LAUREL) {
            tryScriptedMethods(redisson);
            expectRefusal("UTF-8", () -> redisson.getScoredSortedSet("weekly", new Kryo5Codec()).add(90, "ann"));
        }
        redisson.shutdown();
    }

    private static void play(RedissonClient redisson) {
        RScoredSortedSet<String> weekly = redisson.getScoredSortedSet("weekly");
        expect(weekly.addAll(Map.of("ann", 90.0, "bob", 75.0, "cy", 60.0, "dee", 1.2e7)), 4);
        expect(weekly.add(30, "eve"), true);
        expect(weekly.addScore("bob", 25), 100.0);
        expect(weekly.addIfGreater(80, "ann"), false);
        expect(weekly.getScore("ann"), 90.0);
        expect(weekly.revRank("nobody"), null);
        expect(weekly.revRank("ann"), 2);
        expect(weekly.last(), "dee");
        expect(weekly.entryRangeReversed(0, 1), List.of(new ScoredEntry<>(1.2e7, "dee"), new ScoredEntry<>(100.0, "bob")));
        expect(weekly.valueRangeReversed(1, 3), List.of("bob", "ann", "cy"));
        expect(List.copyOf(weekly.valueRangeReversed(Double.NEGATIVE_INFINITY, true, 100, false, 1, 2)), List.of("cy", "eve"));
        expect(weekly.remove("eve"), true);
        expect(weekly.stream().sorted().toList(), List.of("ann", "bob", "cy", "dee"));

        var pipeline = redisson.createBatch();
        pipeline.getScoredSortedSet("daily").addAsync(5.5, "ann");
        pipeline.getScoredSortedSet("daily").addScoreAsync("fay", 7000);
        expect(pipeline.execute().getResponses(), List.of(true, 7000.0));

        expect(redisson.getScoredSortedSet("season").union(SetUnionArgs.names("weekly", "daily").weights(1.0, 2.0)), 5);
        expect(redisson.getKeys().expire(Duration.ofHours(1), "season"), 1L);

        var transaction = redisson.createBatch(BatchOptions.defaults().executionMode(ExecutionMode.IN_MEMORY_ATOMIC));
        transaction.getScoredSortedSet("weekly").addScoreAsync("cy", 50);
        transaction.getScoredSortedSet("weekly").revRankAsync("cy");
        transaction.getScoredSortedSet("daily").valueRangeAsync(0, 0);
        transaction.getScoredSortedSet("daily").removeRangeByRankAsync(0, 0);
        transaction.getScoredSortedSet("daily").deleteAsync();
        expect(transaction.execute().getResponses(), List.of(110.0, 1, List.of("ann"), 1, true));

        var ann = redisson.<String, String>getMap("user:info:ann");
        ann.putAll(Map.of("name", "Ann 🏆", "clan", "owls"));
        expect(ann.fastRemove("clan"), 1L);
        expect(ann.fastPut("level", "7"), true);
        expect(ann.readAllMap(), Map.of("name", "Ann 🏆", "level", "7"));
        expect(ann.getAll(Set.of("level", "clan")), Map.of("level", "7"));
    }

    /** The methods that the manual lists as needing Lua. */
    private static void tryScriptedMethods(RedissonClient redisson) {
        RScoredSortedSet<String> season = redisson.getScoredSortedSet("season");
        Stream.<Runnable>of(
                () -> season.addAndGetRevRank(1, "ann"),
                () -> season.addScoreAndGetRevRank("ann", 1),
                () -> season.getScore(List.of("ann")),
                () -> season.revRank(List.of("ann")),
                () -> season.pollFirst(),
                () -> season.pollLast(),
                () -> season.containsAll(List.of("ann")),
                () -> season.retainAll(List.of("ann")),
                () -> season.replace("ann", "anna"),
                () -> season.expire(Duration.ofHours(1)),
                () -> redisson.getMap("user:info:ann").put("level", "8"),
                () -> redisson.getMap("user:info:ann").remove("level"))
                .forEach(call -> expectRefusal("Laurel runs no Lua", call));
    }
}
