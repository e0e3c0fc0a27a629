package cli

import "testing"

func TestTopics(t *testing.T) {
	sh := newShell(t)
	sh.prints("There are no topics.\n", "topics")
	sh.fails(`no node has consumed a topic "games"`, "topics", "release", "games")
	sh.fails("both --kafka-brokers and --kafka-topic", "serve", "--data", t.TempDir(), "--http", "127.0.0.1:0", "--resp", "off", "--kafka-topic", "games")
}
