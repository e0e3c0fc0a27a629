package clienttest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/testserver"
)

// typed is what a user types into redis-cli, and the words that it prints.
var typed = []struct{ line, reply string }{
	{"ZADD weekly 90 ann 75 bob 60 cy 1.2E7 dee 30 eve", "5"},
	{"ZINCRBY weekly 25 bob", "100"},
	{"ZREVRANK weekly ann WITHSCORE", "2 90"},
	{"ZREVRANGE weekly 0 1 WITHSCORES", "dee 12000000 bob 100"},
	{"ZRANGE weekly 1 3 REV", "bob ann cy"},
	{"ZREM weekly eve nobody", "1"},
	{"ZUNIONSTORE season 2 weekly daily WEIGHTS 1 2", "5"},
	{"EXPIRE season 3600", "1"},
	{"MULTI\nZINCRBY weekly 50 cy\nZREVRANK weekly cy\nDEL daily\nEXEC", "OK QUEUED QUEUED QUEUED 110 1 1"},
	{`HSET user:info:ann name "Ann 🏆" level 7`, "2"},
	{"HGET user:info:ann name", "Ann 🏆"},
}

func TestRedisCLI(t *testing.T) {
	redisServer, err := testserver.Redis8.Path()
	testserver.Need(t, err)
	onEachTarget(t, func(t *testing.T, to target) {
		cli := func(input string, args ...string) string {
			cmd := command(t, filepath.Join(filepath.Dir(redisServer), "redis-cli"), append([]string{"-h", to.host, "-p", to.port}, args...)...)
			cmd.Env, cmd.Stdin = append(cmd.Environ(), "REDISCLI_AUTH="+password), strings.NewReader(input)
			return strings.Join(strings.Fields(run(t, cmd)), " ")
		}
		if got := cli("ZADD daily 5.5 ann\r\n"+strings.Repeat("ZINCRBY daily 1 fay\r\n", 7000), "--pipe"); !strings.HasSuffix(got, "errors: 0, replies: 7001") {
			t.Errorf("--pipe printed %q", got)
		}
		for _, step := range typed {
			if got := cli(step.line + "\n"); got != step.reply {
				t.Errorf("%s printed %q, want %q", step.line, got, step.reply)
			}
		}
		if got := cli("", "--scan", "--pattern", "w*"); got != "weekly" {
			t.Errorf("--scan printed %q, want weekly", got)
		}
	})
}
