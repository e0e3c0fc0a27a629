// A week of a game's leaderboard, through node-redis.
import { deepStrictEqual as expect } from "node:assert";
import { createClient } from "redis";

const { REDIS_HOST, REDIS_PORT, REDIS_PASSWORD } = process.env;
const client = await createClient({ url: `redis://${REDIS_HOST}:${REDIS_PORT}`, password: REDIS_PASSWORD }).connect();

/** @param {Record<string, number>} scores */
const entries = (scores) => Object.entries(scores).map(([value, score]) => ({ value, score }));

expect(await client.zAdd("weekly", entries({ ann: 90, bob: 75, cy: 60, dee: 1.2e7, eve: 30 })), 5);
expect(await client.zIncrBy("weekly", 25, "bob"), 100);
expect(await client.zAdd("weekly", entries({ ann: 80 }), { comparison: "GT", CH: true }), 0);
expect(await client.zScore("weekly", "ann"), 90);
expect(await client.zmScore("weekly", ["bob", "nobody"]), [100, null]);
expect(await client.zRevRank("weekly", "nobody"), null);
expect(await client.zRevRank("weekly", "ann"), 2);
expect(await client.zRangeWithScores("weekly", 0, 1, { REV: true }), entries({ dee: 1.2e7, bob: 100 }));
expect(await client.zRange("weekly", 1, 3, { REV: true }), ["bob", "ann", "cy"]);
expect(await client.zRange("weekly", "(100", "-inf", { BY: "SCORE", REV: true, LIMIT: { offset: 1, count: 2 } }), ["cy", "eve"]);
expect(await client.zRem("weekly", ["eve", "nobody"]), 1);

const scanned = [];
for await (const page of client.zScanIterator("weekly")) {
  scanned.push(...page);
}
expect(scanned.sort((a, b) => a.score - b.score), entries({ cy: 60, ann: 90, bob: 100, dee: 1.2e7 }));

// Commands of one tick go out as a pipeline.
expect(await Promise.all([client.zIncrBy("daily", 5.5, "ann"), client.zIncrBy("daily", 7000, "fay"), client.zCard("daily")]), [5.5, 7000, 2]);

expect(await client.zUnionStore("season", [{ key: "weekly", weight: 1 }, { key: "daily", weight: 2 }]), 5);
expect(await client.expire("season", 3600), 1);

expect(await client.multi().zIncrBy("weekly", 50, "cy").zRevRank("weekly", "cy").del("daily").execTyped(), [110, 1, 1]);

expect(await client.hSet("user:info:ann", { name: "Ann 🏆", level: 7 }), 2);
expect({ ...(await client.hGetAll("user:info:ann")) }, { name: "Ann 🏆", level: "7" });
expect(await client.hmGet("user:info:ann", ["level", "clan"]), ["7", null]);
await client.close();
