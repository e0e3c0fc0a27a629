package main

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/testserver"
)

// style says how a board on the Redis port came to be.
type style string

const (
	defaultStyle style = "default" // defined beforehand, with no settings
	redisStyle   style = "redis"   // made by the first ZADD
)

func parseStyle(text string) (style, error) {
	if s := style(text); s == defaultStyle || s == redisStyle {
		return s, nil
	}
	return "", fmt.Errorf("%q is not default or redis", text)
}

// contender is a server that speaks the Redis protocol. A peer has no style.
type contender struct {
	name    string
	style   style
	process *testserver.Process
	port    *testserver.RedisServer
}

func (b *bench) startLaurelContender(s style) (*contender, error) {
	addr, err := testserver.FreeAddr()
	if err != nil {
		return nil, err
	}
	laurel, err := startService(b.laurel, "serve", "--resp", addr, "--data", "data")
	if err != nil {
		return nil, err
	}
	port := &testserver.RedisServer{Process: &testserver.Process{Addr: addr}, Password: adminKey}
	if s == redisStyle {
		return &contender{"Redis-style board", s, laurel.Process, port}, nil
	}
	if err := laurel.call(http.MethodPut, boardPath, "{}", nil); err != nil {
		laurel.Close()
		return nil, err
	}
	return &contender{"Default board", s, laurel.Process, port}, nil
}

// startPeer starts a server without persistence. Once its log is on it never
// rewrites it, though Laurel's checkpoints do fall into the measured time.
func startPeer(name string, flavour testserver.Flavour) (*contender, error) {
	peer, err := testserver.Standalone(flavour, "--save", "", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0").Start()
	if err != nil {
		return nil, err
	}
	return &contender{name: describe(name, peer.Process), process: peer.Process, port: peer}, nil
}

// makeDurable turns on a peer's log, and waits for the snapshot that starts it.
func (c *contender) makeDurable() error {
	_, err := c.port.Do("CONFIG", "SET", "appendonly", "yes")
	for ; err == nil; time.Sleep(50 * time.Millisecond) {
		var reply any
		reply, err = c.port.Do("INFO", "persistence")
		says := func(field string) bool { return strings.Contains(fmt.Sprint(reply), field) }
		switch {
		case says("aof_last_bgrewrite_status:err"):
			return fmt.Errorf("%s could not start its log:\n%s", c.name, c.process.Log())
		case says("aof_enabled:1") && says("aof_rewrite_in_progress:0") && says("aof_rewrite_scheduled:0"):
			return nil
		}
	}
	return err
}

// wantSameReply fails unless every server answers a command alike.
func wantSameReply(contenders []*contender, command ...any) error {
	want, err := contenders[0].port.Do(command...)
	if err != nil {
		return err
	}
	return each(contenders[1:], func(c *contender) error { return c.wantReply(want, command...) })
}

func (c *contender) wantReply(want any, command ...any) error {
	got, err := c.port.Do(command...)
	if err == nil && !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%v on %s: %w: %v in place of %v", command, c.name, errWrongAnswer, got, want)
	}
	return err
}
