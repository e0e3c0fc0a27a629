package resp

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/keyspace"
)

// redisVersion is the release whose replies this port gives. Clients choose commands by it.
const redisVersion = "8.0.0"

func info(c *conn, args [][]byte) error {
	s := c.server
	sections := []struct{ title, fields string }{
		{"Server", fmt.Sprintf("redis_version:%s\nredis_mode:standalone\nserver_name:laurel\nprocess_id:%d\nuptime_in_seconds:%.0f\n",
			redisVersion, os.Getpid(), time.Since(s.started).Seconds())},
		{"Clients", fmt.Sprintf("connected_clients:%d\n", s.connections())},
		{"Persistence", "loading:0\n"},
		{"Replication", "role:master\nconnected_slaves:0\n"},
		{"Cluster", "cluster_enabled:0\n"},
	}
	var shown []string
	for _, section := range sections {
		names := func(arg []byte) bool {
			return is(arg, strings.ToLower(section.title)) || is(arg, "all") || is(arg, "default") || is(arg, "everything")
		}
		if len(args) == 1 || slices.ContainsFunc(args[1:], names) {
			shown = append(shown, "# "+section.title+"\n"+section.fields)
		}
	}
	c.out.prose(strings.ReplaceAll(strings.Join(shown, "\n"), "\n", "\r\n"))
	return nil
}

// settings describes Laurel in Redis's terms, for the tools that ask.
var settings = [][2]string{
	{"appendfsync", "always"},
	{"appendonly", "yes"},
	{"databases", "1"},
	{"maxmemory", "0"},
	{"maxmemory-policy", "noeviction"},
	{"notify-keyspace-events", ""},
	{"save", ""},
	{"timeout", "0"},
}

func config(c *conn, args [][]byte) error {
	if !is(args[1], "get") {
		return refuse("ERR unknown subcommand '%.128s'. CONFIG has only GET: settings are flags of laurel serve.", args[1])
	}
	if len(args) < 3 {
		return wrongArity([]byte("config|get"))
	}
	var found []string
	for _, setting := range settings {
		if slices.ContainsFunc(args[2:], func(pattern []byte) bool { return keyspace.Match(bytes.ToLower(pattern), []byte(setting[0])) }) {
			found = append(found, setting[:]...)
		}
	}
	c.out.pairs(len(found) / 2)
	c.out.text(found...)
	return nil
}

// describeCommands refuses COMMAND DOCS, upon which redis-cli uses the help that it was built with.
func describeCommands(c *conn, args [][]byte) error {
	names := slices.Sorted(maps.Keys(commands))
	switch {
	case len(args) == 1, len(args) == 2 && is(args[1], "info"):
		c.out.array(len(names))
		for _, name := range names {
			c.out.describe(commands[name])
		}
	case is(args[1], "info"):
		c.out.array(len(args) - 2)
		for _, name := range args[2:] {
			c.out.describe(lookup(name))
		}
	case len(args) == 2 && is(args[1], "count"):
		c.out.int(len(names))
	case len(args) == 2 && is(args[1], "list"):
		c.out.texts(names)
	default:
		return refuse("ERR unknown subcommand '%.128s'. COMMAND has COUNT, INFO and LIST.", args[1])
	}
	return nil
}

var accessFlags = map[access]string{greeting: "no_auth", session: "fast", plain: "fast", reading: "readonly", writing: "write"}

func (r *replies) describe(cmd *command) {
	if cmd == nil {
		r.null()
		return
	}
	r.array(10)
	r.text(cmd.name)
	r.int(cmd.arity)
	r.array(1)
	r.status(accessFlags[cmd.access])
	r.bool(cmd.lastKey != 0) // the first key
	r.int(cmd.lastKey)
	r.bool(cmd.lastKey != 0) // the step between keys
	for range 4 {            // categories, tips, key specifications and subcommands
		r.array(0)
	}
}
