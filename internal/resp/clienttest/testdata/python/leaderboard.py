"""A week of a game's leaderboard, through redis-py."""

import os

import redis

host, port = os.environ["REDIS_HOST"], int(os.environ["REDIS_PORT"])


def expect(got: object, want: object) -> None:
    if got != want:
        raise AssertionError(f"got {got!r}, want {want!r}")


def ranked(page: object) -> list[tuple[object, ...]]:
    """Evens out a page, whose pairs are lists or tuples according to the protocol."""
    assert isinstance(page, list)
    return [tuple(pair) for pair in page]


r = redis.Redis(host=host, port=port, password=os.environ["REDIS_PASSWORD"])

expect(r.zadd("weekly", {"ann": 90, "bob": 75, "cy": 60, "dee": 1.2e7, "eve": 30}), 5)
expect(r.zincrby("weekly", 25, "bob"), 100)
expect(r.zadd("weekly", {"ann": 80}, gt=True, ch=True), 0)
expect(r.zscore("weekly", "ann"), 90)
expect(r.zmscore("weekly", ["bob", "nobody"]), [100, None])
expect(r.zrevrank("weekly", "nobody"), None)
expect(r.zrevrank("weekly", "ann", withscore=True), [2, 90])
expect(ranked(r.zrevrange("weekly", 0, 1, withscores=True)), [(b"dee", 1.2e7), (b"bob", 100)])
expect(r.zrange("weekly", 1, 3, desc=True), [b"bob", b"ann", b"cy"])
expect(r.zrevrangebyscore("weekly", "(100", "-inf", start=1, num=2), [b"cy", b"eve"])
expect(r.zrem("weekly", "eve", "nobody"), 1)
expect(dict(r.zscan_iter("weekly")), {b"ann": 90, b"bob": 100, b"cy": 60, b"dee": 1.2e7})

with r.pipeline(transaction=False) as pipe:
    pipe.zadd("daily", {"ann": 5.5})
    for _ in range(7000):
        pipe.zincrby("daily", 1, "fay")
    pipe.zcard("daily")
    expect(pipe.execute(), [1, *range(1, 7001), 2])

expect(r.zunionstore("season", {"weekly": 1, "daily": 2}), 5)
expect(r.expire("season", 3600), True)
expect(sorted(r.scan_iter(match="*ly")), [b"daily", b"weekly"])

with r.pipeline() as transaction:
    transaction.zincrby("weekly", 50, "cy")
    transaction.zrevrank("weekly", "cy")
    transaction.delete("daily")
    expect(transaction.execute(), [110, 1, 1])

expect(r.hset("user:info:ann", mapping={"name": "Ann 🏆", "level": 7}), 2)
expect(r.hgetall("user:info:ann"), {b"name": "Ann 🏆".encode(), b"level": b"7"})
expect(r.hmget("user:info:ann", ["level", "clan"]), [b"7", None])
r.close()
