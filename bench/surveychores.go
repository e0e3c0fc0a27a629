package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/limit"
)

const (
	choreTime  = "Time"
	worstRead  = "Worst read"
	worstWrite = "Worst write"
)

// chore is heavy work, done through the door that a person would use. They run in this order, and some use up their data.
type chore struct {
	name string
	run  func(*estate) error
}

func byHTTP(request string) func(*estate) error {
	return func(e *estate) error { return e.http(request) }
}
func byRESP(command string) func(*estate) error {
	return func(e *estate) error { return e.resp(command) }
}
func byCLI(command string) func(*estate) error {
	return func(e *estate) error { return e.cli(command) }
}

var chores = []chore{
	{"Nothing, for comparison", func(e *estate) error { time.Sleep(e.bench.duration / 4); return nil }},
	{"Event from Kafka to a stream", (*estate).relayEvent},
	{"List all boards", byCLI("boards")},
	{"`KEYS *`", byRESP("KEYS *")},
	{"A player's ranks", byCLI("ranks $HERO")},
	{"Ban", byCLI("ban $HERO")},
	{"Unban", byCLI("unban $HERO")},
	{"Export a player", byCLI("export-player $HERO")},
	{"Apply a board for every 100 members", (*estate).applyFile},
	{"Draw from the top 10,000", byCLI("draw top --count 100 --board arena --top 10000")},
	{"Draw from a segment", byCLI("draw vip --count 100 --segment vip")},
	{"Count a union of segments", byCLI("segments members vip --or other --count")},
	{"Replace a segment", byHTTP(`PUT /segments/vip/members {"members":["$M"]}`)},
	{"`ZUNIONSTORE`", byRESP("ZUNIONSTORE union 2 set set")},
	{"`ZREMRANGEBYRANK` of half", func(e *estate) error { return e.resp("ZREMRANGEBYRANK set 0 " + strconv.Itoa(e.tenth()/2)) }},
	{"Import", (*estate).importFile},
	{"Fill a derived board", byHTTP(`PUT /boards/world {"source":{"boards":["zones"]}}`)},
	{"Wipe its source's partition", byHTTP("DELETE /boards/zones/partitions/north")},
	{"Change to dense ranks", func(e *estate) error {
		return errors.Join(e.http("PUT /boards/arena "+`{"ranking":"dense",`+arenaDefinition[1:]), e.http("GET /boards/arena/members/$HERO"))
	}},
	{"Snapshot", byCLI("snapshot arena")},
	{"Export", byCLI("export arena")},
	{"Backup", func(e *estate) error { return e.withFile("backup", nil, "backup") }},
	{"Check", byCLI("check")},
	{"Close and pay 1%", byCLI("close arena current")},
	{"Erase a player", byCLI("erase-player $HERO --yes")},
	{"Delete the arena", byHTTP("DELETE /boards/arena")},
}

func (e *estate) timeChores() error {
	paced := func(request func(dst []byte, n int) []byte) load {
		return onBoard("bystander", load{conns: 1, perSecond: 500, request: request})
	}
	reads := paced(func(dst []byte, _ int) []byte { return endGet(append(dst, "GET "+boardPath+"/members/bystander"...)) })
	writes := paced(func(dst []byte, n int) []byte { return appendSubmit(dst, 1+n%100, int64(n)) })
	return each(chores, func(c chore) error {
		if !e.wanted(c.name) {
			return nil
		}
		var written result
		read, err := beside(e.server.Addr, reads, func() (err error) {
			written, err = beside(e.server.Addr, writes, func() error {
				start := time.Now()
				err := c.run(e)
				e.found[spot{c.name, choreTime}] = time.Since(start)
				return err
			})
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		e.found[spot{c.name, worstRead}], e.found[spot{c.name, worstWrite}] = read.worst(), written.worst()
		return nil
	})
}

// relayEvent opens a stream, sends one event through Kafka, and waits to see it take first place.
func (e *estate) relayEvent() error {
	ctx, cancel := context.WithTimeout(context.Background(), replyTimeout)
	defer cancel()
	event := fmt.Appendf(nil, `{"id":"relay","type":"match","member":"herald","data":{"points":%d}}`, e.recordScore())
	for view, err := range e.client.Board(boardID).Watch(ctx, client.Watch{Limit: 1}) {
		if err != nil || view.Top.Entries[0].Member == "herald" {
			return err
		}
		if err := e.broker.Fill(ctx, surveyTopic, 1, 1, func(int) []byte { return event }); err != nil {
			return err
		}
	}
	return errors.New("the stream ended first")
}

func (e *estate) applyFile() error {
	file, err := json.Marshal(map[string]any{"boards": manyBoards("applied", min(max(e.members/100, 1), limit.BatchRows))})
	if err != nil {
		return err
	}
	return e.withFile("boards.json", file, "apply")
}

func (e *estate) importFile() error {
	file := []byte("member,score\n")
	for member := range e.tenth() {
		file = append(strconv.AppendInt(append(appendMember(file, member), ','), e.firstScore(member), 10), '\n')
	}
	return e.withFile("scores.csv", file, "import", "imported")
}

// withFile runs a command on a file, which it writes first if there is content, and removes afterwards.
func (e *estate) withFile(name string, content []byte, command ...string) error {
	path := filepath.Join(e.bench.dir, name)
	if content != nil {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return errors.Join(e.cli(strings.Join(append(command, path), " ")), os.Remove(path))
}
