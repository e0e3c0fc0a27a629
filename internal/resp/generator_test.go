package resp_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// generator makes random commands, most of them sound. It keeps sets small,
// since Redis prints a zero's sign and orders ZSCAN differently in large ones.
type generator struct{ *rand.Rand }

// In a template, a word in lower case is one of generator.fill's blanks, a|b is
// a choice, and a word that starts with ? is left out half of the time.
var templates = strings.Split(strings.TrimSpace(`
ZADD key score member
ZADD key score member score member score member score member
ZADD key score member score member score member score member
ZADD key ?NX|XX ?GT|LT ?CH score member score member
ZADD key ?NX|XX ?GT|LT ?CH INCR score member
ZADD key flag flag score member ?score,member
ZINCRBY key score member
ZREM key member ?member ?member
ZSCORE key member
ZMSCORE key member member ?member
ZCARD key
ZCOUNT key bound bound
ZRANK|ZREVRANK key member ?WITHSCORE
ZRANGE key index index ?REV ?WITHSCORES
ZRANGE key bound bound BYSCORE ?REV ?LIMIT,index,index ?WITHSCORES
ZREVRANGE key index index ?WITHSCORES
ZRANGEBYSCORE|ZREVRANGEBYSCORE key bound bound ?WITHSCORES ?LIMIT,index,index
ZRANGE|ZREVRANGE|ZRANGEBYSCORE key index index ?REV|BYSCORE|LIMIT,index,index ?REV|BYSCORE|LIMIT
ZREMRANGEBYRANK key index index
ZREMRANGEBYSCORE key bound bound
ZPOPMIN|ZPOPMAX key ?index
ZSCAN key 0 ?MATCH,glob ?COUNT,index
ZUNIONSTORE|ZINTERSTORE key 1 key ?WEIGHTS,score ?AGGREGATE,aggregate
ZUNIONSTORE|ZINTERSTORE key 2 key key ?WEIGHTS,score,score ?AGGREGATE,aggregate
ZUNIONSTORE|ZINTERSTORE key 3 key key key ?AGGREGATE,aggregate ?WEIGHTS,score,score,score
ZRANGESTORE key key index index ?REV
ZRANGESTORE key key bound bound BYSCORE ?REV ?LIMIT,index,index
DEL|UNLINK key ?key
EXISTS key ?key ?key
TYPE key
RENAME|RENAMENX key key
COPY key key ?DB,0 ?REPLACE
EXPIREAT key 4000000000|4000000001|5000000000|1|-1|9223372036854775807 ?flag ?flag
PEXPIREAT key 4000000000499|4000000000500|9223372036854775807|0 ?flag
EXPIRE|PEXPIRE key 0|-5|9223372036854775807|-9223372036854775808
EXPIRETIME|PEXPIRETIME|PERSIST key
KEYS glob
SCAN 0 COUNT 1000 ?MATCH,glob ?TYPE,ZSET|HASH|LIST
HSET|HMSET hashkey member member ?member,score
HGET hashkey member
HMGET hashkey member member
HGETALL hashkey
HDEL hashkey member member ?member
ZADD FLAT 7 member 7 member 7 member
ZRANGE FLAT lex lex BYLEX ?REV ?LIMIT,index,index
ZRANGEBYLEX|ZREVRANGEBYLEX FLAT lex lex ?LIMIT,index,index
ZLEXCOUNT|ZLEXCOUNT|ZREMRANGEBYLEX FLAT lex lex
ZRANGESTORE key FLAT lex lex BYLEX ?REV
PING|ECHO|SELECT|NOSUCH ?0
`), "\n")

var members = []string{"a", "ab", "abc", "b", "B", "c", "10", "9", "007", "two words", "玩家😀", "é", `q"\`, "[x]", "a*"}

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g generator) command() []string {
	var args []string
	for word := range strings.FieldsSeq(g.pick(templates...)) {
		word, optional := strings.CutPrefix(word, "?")
		if optional && g.IntN(2) == 0 {
			continue
		}
		if !strings.HasPrefix(word, "TYPE,") {
			word = g.pick(strings.Split(word, "|")...)
		}
		for part := range strings.SplitSeq(word, ",") {
			args = append(args, g.fill(g.pick(strings.Split(part, "|")...)))
		}
	}
	switch intact := args[0] == "SCAN" || slices.Contains(args, "FLAT"); {
	case g.IntN(4) == 0:
		args[0] = strings.ToLower(args[0])
	case intact || g.IntN(12) > 0:
	case g.IntN(2) == 0:
		args = args[:1+g.IntN(len(args))]
	default:
		args = append(args, g.pick("junk", "1", "LIMIT", "WITHSCORES"))
	}
	return args
}

func (g generator) fill(blank string) string {
	switch blank {
	case "key":
		return g.pick("k1", "k1", "k1", "k2", "k2", "k2", "k3", "k3", "榜:4", "榜:4", "h1")
	case "hashkey":
		return g.pick("h1", "h2", "h2", "h2", "h2", "k3")
	case "member":
		return g.pick(members...)
	case "score":
		return g.score()
	case "bound":
		return g.pick("", "", "(") + g.pick(g.score(), g.score(), "-inf", "+inf")
	case "index":
		if g.IntN(12) == 0 {
			return g.pick("9223372036854775807", "-9223372036854775807", "9223372036854775808", "01", "+1", "-0", "1.0", "")
		}
		return g.pick("0", "-1", strconv.Itoa(g.IntN(5)), strconv.Itoa(g.IntN(30)-15))
	case "lex":
		return g.pick("-", "+", "[", "(", "[", "(", "[", "(") + g.pick("", "", g.pick(members...), g.pick(members...), "a\xff", "ab\x00c")
	case "flag":
		return g.pick("NX", "XX", "gt", "LT", "CH", "INCR")
	case "aggregate":
		return g.pick("SUM", "min", "MAX")
	case "glob":
		return g.pick("*", "k*", "?", "??", "*1", "a*c", "[a-b]*", "[^a]*", "[k-h]?", `a\*`, `\[x*`, "*[", "[abk", "**b**", "榜*", "k1", `*\`)
	}
	return blank
}

func (g generator) score() string {
	switch g.IntN(12) {
	case 0:
		return g.pick("inf", "-inf", "+inf", "-0", "0", "-0.0", "1e308", "-1e308", "5e-324", "9007199254740993")
	case 1:
		return g.pick("nan", "", " 1", "1 ", "1e999", "1e-999", "0x1f", "0x.8p1", "1_0", "Infinity", ".5", "5.", "+3", "1.2E7", "85000.0", "e", "--1", "1e", "007")
	case 2, 3:
		return strconv.FormatFloat(g.float(), 'g', 17, 64)
	case 4:
		return strconv.FormatFloat(float64(g.IntN(2000)-1000)/100, 'f', -1, 64)
	}
	return strconv.Itoa(g.IntN(9) - 3)
}

// float covers every exponent, and the sizes at which the notation changes.
func (g generator) float() float64 {
	switch g.IntN(4) {
	case 0:
		return math.Float64frombits(g.Uint64N(0x7FF<<52) | g.Uint64N(2)<<63)
	case 1:
		return math.Ldexp(1, g.IntN(2098)-1074)
	case 2:
		return float64(g.Int64N(int64(math.Pow10(1+g.IntN(17))))) * math.Pow10(g.IntN(50)-25)
	}
	return g.NormFloat64() * math.Pow10(g.IntN(36)-10)
}
