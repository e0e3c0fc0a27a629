package resp

import (
	"fmt"
	"strings"

	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/sortedset"
)

// access is what a command needs in order to run.
type access uint8

const (
	// A greeting command changes the connection, and needs no key.
	greeting access = iota
	// A session command changes the connection.
	session
	// A plain command touches neither the connection nor the store.
	plain
	reading
	writing
)

// handler answers a command, whose name is args[0]. One that reads or writes
// may run again with its reply taken back, and has changed nothing if it fails.
type handler func(c *conn, args [][]byte) error

type command struct {
	name string
	// arity counts the name too. A negative one is a least number.
	arity  int
	access access
	run    handler
	// lastKey is the index of the last of the keys that follow the name, -1 for all, or 0 if there is none.
	lastKey int
	// member is the index of a member worth warming, -1 for the last argument, or 0. Ranked says that its rank is too.
	member int
	ranked bool
	meter  *metrics.Command
}

var commands map[string]*command

// The table is filled here because COMMAND, which is in it, reads it.
func init() {
	commands = make(map[string]*command)
	for _, cmd := range []*command{
		{name: "auth", arity: -2, access: greeting, run: auth},
		{name: "hello", arity: -1, access: greeting, run: hello},
		{name: "quit", arity: -1, access: greeting, run: quit},
		{name: "client", arity: -2, access: session, run: client},
		{name: "multi", arity: 1, access: session, run: multi},
		{name: "exec", arity: 1, access: session, run: exec},
		{name: "discard", arity: 1, access: session, run: discard},
		{name: "ping", arity: -1, access: plain, run: ping},
		{name: "echo", arity: 2, access: plain, run: echo},
		{name: "select", arity: 2, access: plain, run: selectDatabase},
		{name: "info", arity: -1, access: plain, run: info},
		{name: "config", arity: -2, access: plain, run: config},
		{name: "command", arity: -1, access: plain, run: describeCommands},

		{name: "zadd", arity: -4, access: writing, lastKey: 1, member: -1, run: zadd},
		{name: "zincrby", arity: 4, access: writing, lastKey: 1, member: 3, run: zincrby},
		{name: "zrem", arity: -3, access: writing, lastKey: 1, member: 2, run: zrem},
		{name: "zpopmin", arity: -2, access: writing, lastKey: 1, run: zpop(false)},
		{name: "zpopmax", arity: -2, access: writing, lastKey: 1, run: zpop(true)},
		{name: "zscore", arity: 3, access: reading, lastKey: 1, member: 2, run: zscore},
		{name: "zmscore", arity: -3, access: reading, lastKey: 1, run: zmscore},
		{name: "zcard", arity: 2, access: reading, lastKey: 1, run: zcard},
		{name: "zrank", arity: -3, access: reading, lastKey: 1, member: 2, ranked: true, run: zrank(false)},
		{name: "zrevrank", arity: -3, access: reading, lastKey: 1, member: 2, ranked: true, run: zrank(true)},

		{name: "zrange", arity: -4, access: reading, lastKey: 1, run: zrange(rangeForm{open: true})},
		{name: "zrevrange", arity: -4, access: reading, lastKey: 1, run: zrange(rangeForm{reverse: true})},
		{name: "zrangebyscore", arity: -4, access: reading, lastKey: 1, run: zrange(rangeForm{by: sortedset.ByScore})},
		{name: "zrevrangebyscore", arity: -4, access: reading, lastKey: 1, run: zrange(rangeForm{by: sortedset.ByScore, reverse: true})},
		{name: "zrangebylex", arity: -4, access: reading, lastKey: 1, run: zrange(rangeForm{by: sortedset.ByLex})},
		{name: "zrevrangebylex", arity: -4, access: reading, lastKey: 1, run: zrange(rangeForm{by: sortedset.ByLex, reverse: true})},
		{name: "zcount", arity: 4, access: reading, lastKey: 1, run: onRange(sortedset.ByScore, (*sortedset.Set).Count)},
		{name: "zlexcount", arity: 4, access: reading, lastKey: 1, run: onRange(sortedset.ByLex, (*sortedset.Set).Count)},
		{name: "zremrangebyrank", arity: 4, access: writing, lastKey: 1, run: onRange(sortedset.ByRank, (*sortedset.Set).RemoveRange)},
		{name: "zremrangebyscore", arity: 4, access: writing, lastKey: 1, run: onRange(sortedset.ByScore, (*sortedset.Set).RemoveRange)},
		{name: "zremrangebylex", arity: 4, access: writing, lastKey: 1, run: onRange(sortedset.ByLex, (*sortedset.Set).RemoveRange)},

		{name: "zunionstore", arity: -4, access: writing, lastKey: 1, run: zcombine(false)},
		{name: "zinterstore", arity: -4, access: writing, lastKey: 1, run: zcombine(true)},
		{name: "zrangestore", arity: -5, access: writing, lastKey: 2, run: zrangestore},
		{name: "copy", arity: -3, access: writing, lastKey: 2, run: copyKey},

		{name: "del", arity: -2, access: writing, lastKey: -1, run: del},
		{name: "unlink", arity: -2, access: writing, lastKey: -1, run: del},
		{name: "exists", arity: -2, access: reading, lastKey: -1, run: exists},
		{name: "type", arity: 2, access: reading, lastKey: 1, run: keyType},
		{name: "rename", arity: 3, access: writing, lastKey: 2, run: rename},
		{name: "renamenx", arity: 3, access: writing, lastKey: 2, run: renamenx},
		{name: "expire", arity: -3, access: writing, lastKey: 1, run: expire(seconds, fromNow)},
		{name: "pexpire", arity: -3, access: writing, lastKey: 1, run: expire(milliseconds, fromNow)},
		{name: "expireat", arity: -3, access: writing, lastKey: 1, run: expire(seconds, fromEpoch)},
		{name: "pexpireat", arity: -3, access: writing, lastKey: 1, run: expire(milliseconds, fromEpoch)},
		{name: "ttl", arity: 2, access: reading, lastKey: 1, run: ttl(seconds, fromNow)},
		{name: "pttl", arity: 2, access: reading, lastKey: 1, run: ttl(milliseconds, fromNow)},
		{name: "expiretime", arity: 2, access: reading, lastKey: 1, run: ttl(seconds, fromEpoch)},
		{name: "pexpiretime", arity: 2, access: reading, lastKey: 1, run: ttl(milliseconds, fromEpoch)},
		{name: "persist", arity: 2, access: writing, lastKey: 1, run: persist},

		{name: "scan", arity: -2, access: reading, run: scan},
		{name: "keys", arity: 2, access: reading, run: keys},
		{name: "zscan", arity: -3, access: reading, lastKey: 1, run: zscan},

		{name: "hset", arity: -4, access: writing, lastKey: 1, run: hset},
		{name: "hmset", arity: -4, access: writing, lastKey: 1, run: hset},
		{name: "hdel", arity: -3, access: writing, lastKey: 1, run: hdel},
		{name: "hget", arity: 3, access: reading, lastKey: 1, run: hget},
		{name: "hmget", arity: -3, access: reading, lastKey: 1, run: hget},
		{name: "hgetall", arity: 2, access: reading, lastKey: 1, run: hgetall},
	} {
		commands[cmd.name], cmd.meter = cmd, meterOf(cmd)
	}
}

// lookup returns the command with a name in any case, or nil.
func lookup(name []byte) *command {
	var lowered [len("zrevrangebyscore")]byte
	if len(name) > len(lowered) {
		return nil
	}
	for i, c := range name {
		lowered[i] = lower(c)
	}
	return commands[string(lowered[:len(name)])]
}

func (cmd *command) takes(args int) bool {
	return args == cmd.arity || cmd.arity < 0 && args >= -cmd.arity
}

func wrongArity(name []byte) error {
	return refuse("ERR wrong number of arguments for '%s' command", strings.ToLower(string(name)))
}

const noLua = "Laurel runs no Lua: use MULTI, the flags of ZADD, or a defined board's rules"

// alternatives says what to do in place of the Redis commands that leaderboard code uses and Laurel lacks.
var alternatives = map[string]string{
	"eval eval_ro evalsha_ro script fcall function": noLua,
	"watch unwatch":                        "Laurel has no optimistic locks: use ZINCRBY, or the flags of ZADD",
	"dump restore migrate save bgsave":     "use COPY, laurel export or laurel backup",
	"flushdb flushall":                     "delete keys by name with DEL",
	"get set setex setnx mget incr incrby": "Laurel has no strings: keep a player's data with HSET, and a counter with ZINCRBY",
	"lpush rpush lpop rpop lrange ltrim":   "Laurel has no lists: use a sorted set with the time as its score",
	"sadd srem smembers sismember scard":   "Laurel has no sets: use a sorted set whose scores are all 0",
	"setbit getbit bitcount pfadd pfcount": "Laurel has no bitmaps or estimates: use a sorted set of ids, and ZCARD",
}

// unknown starts as Redis's error does, by which clients tell that a command is missing.
func unknown(args [][]byte) error {
	// Told that EVALSHA is unknown, Redisson sends it again, without end.
	if is(args[0], "evalsha") {
		return refusal("ERR " + noLua)
	}
	for names, advice := range alternatives {
		for name := range strings.FieldsSeq(names) {
			if is(args[0], name) {
				return refuse("ERR unknown command '%s': %s", args[0], advice)
			}
		}
	}
	const quotedBytes = 128
	var quoted []byte
	for i := 1; i < len(args) && len(quoted) < quotedBytes; i++ {
		quoted = fmt.Appendf(quoted, "'%s' ", args[i][:min(len(args[i]), quotedBytes-len(quoted))])
	}
	if quoted == nil {
		return refuse("ERR unknown command '%.128s'", args[0])
	}
	return refuse("ERR unknown command '%.128s', with args beginning with: %s", args[0], quoted)
}
