// A week of a game's leaderboard, through ioredis.
import { deepStrictEqual as expect } from "node:assert";
import { Redis } from "ioredis";

const { REDIS_HOST, REDIS_PORT, REDIS_PASSWORD } = process.env;
const redis = new Redis({ host: REDIS_HOST, port: Number(REDIS_PORT), password: REDIS_PASSWORD });

/** @param {unknown[]} replies */
const succeeded = (...replies) => replies.map((reply) => [null, reply]);

expect(await redis.zadd("weekly", 90, "ann", 75, "bob", 60, "cy", 1.2e7, "dee", 30, "eve"), 5);
expect(await redis.zincrby("weekly", 25, "bob"), "100");
expect(await redis.zadd("weekly", "GT", "CH", 80, "ann"), 0);
expect(await redis.zscore("weekly", "ann"), "90");
expect(await redis.zmscore("weekly", "bob", "nobody"), ["100", null]);
expect(await redis.zrevrank("weekly", "nobody"), null);
expect(await redis.zrevrank("weekly", "ann"), 2);
expect(await redis.zrevrange("weekly", 0, 1, "WITHSCORES"), ["dee", "12000000", "bob", "100"]);
expect(await redis.zrevrange("weekly", 1, 3), ["bob", "ann", "cy"]);
expect(await redis.zrevrangebyscore("weekly", "(100", "-inf", "LIMIT", 1, 2), ["cy", "eve"]);
expect(await redis.zrem("weekly", "eve", "nobody"), 1);

expect(await redis.pipeline().zadd("daily", 5.5, "ann").zincrby("daily", 7000, "fay").zcard("daily").exec(), succeeded(1, "7000", 2));

expect(await redis.zunionstore("season", 2, "weekly", "daily", "WEIGHTS", 1, 2), 5);
expect(await redis.expire("season", 3600), 1);
expect((await redis.scanStream({ match: "*ly" }).toArray()).flat().sort(), ["daily", "weekly"]);

expect(await redis.multi().zincrby("weekly", 50, "cy").zrevrank("weekly", "cy").del("daily").exec(), succeeded("110", 1, 1));

expect(await redis.hset("user:info:ann", { name: "Ann 🏆", level: 7 }), 2);
expect(await redis.hgetall("user:info:ann"), { name: "Ann 🏆", level: "7" });
expect(await redis.hmget("user:info:ann", "level", "clan"), ["7", null]);
expect(await redis.quit(), "OK");
