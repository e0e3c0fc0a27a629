package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/kafka/kafkatest"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/testserver"
)

const (
	arenaDefinition = `{"operator":"set","period":{"every":"manual"},"rewards":[{"percent":1,"grant":{"gems":1}}],
		"tiers":{"by":"percent","levels":[{"name":"Gold","from":10},{"name":"Silver"}]},
		"feed":[{"event":"match","fields":{"score":"data.points"}}]}`

	mostBoards  = 100_000
	surveyTopic = "survey"
)

// sideBoards are the boards that features and chores use beside the arena.
var sideBoards = map[string]string{
	"bystander": `{}`,
	"zones":     `{"partitions":"independent"}`,
	"imported":  `{}`,
	"rolling":   `{"operator":"add","window":{"length":"7d","step":"1d"}}`,
	"guarded":   `{"history":10,"guard":{"rate":"1000/s"}}`,
	"raids":     `{"operator":"add"}`,
	"league":    `{"period":{"every":"week"},"league":{"divisions":["a","b"],"cohort":30,"promote":5,"demote":5}}`,
}

// estate is a server with a game's data, and a way in through each door. The arena has all the
// members. A partition, a sorted set and a segment have a tenth each, and there is a board for every ten.
type estate struct {
	*population
	bench  *bench
	wanted func(row string) bool
	found  findings

	server  *service
	conn    net.Conn
	replies *bufio.Reader
	reply   []byte
	client  *client.Client
	redis   *redis.Client
	broker  *kafkatest.Broker
	serial  int
}

// tenthOf stops at 200,000, which keeps the survey short.
func tenthOf(members int) int { return min(max(members/10, 1), 200_000) }

func (e *estate) tenth() int { return tenthOf(e.members) }

func memberID(member int) string { return string(appendMember(nil, member)) }

func memberIDs(from, to int) (ids []string) {
	for member := from; member < to; member++ {
		ids = append(ids, memberID(member))
	}
	return ids
}

func (e *estate) survey(s *service) (err error) {
	if e.broker, err = kafkatest.Fake(); err != nil {
		return err
	}
	defer e.broker.Close()
	respAddr, err := testserver.FreeAddr()
	if err = errors.Join(err, e.broker.CreateTopic(context.Background(), surveyTopic, 1)); err != nil {
		return err
	}
	s.Stop()
	s.Command = append(s.Command, "--resp", respAddr, "--kafka-brokers", e.broker.Addr, "--kafka-topic", surveyTopic)
	if err := s.Start(); err != nil {
		return err
	}
	e.server = s
	e.redis = redis.NewClient(&redis.Options{Addr: respAddr, Password: adminKey, MaxRetries: -1, ReadTimeout: replyTimeout})
	defer e.redis.Close()
	if e.client, err = client.New("http://"+s.Addr, adminKey, client.WithRetryFor(0)); err != nil {
		return err
	}
	if err := e.furnish(); err != nil {
		return err
	}
	if e.conn, err = net.Dial("tcp", s.Addr); err != nil {
		return err
	}
	defer e.conn.Close()
	e.replies = bufio.NewReader(e.conn)
	return each([]func() error{e.timeFeatures, e.timeShapes, e.timeChores}, func(part func() error) error { return part() })
}

func (e *estate) furnish() error {
	ctx, hero := context.Background(), memberID(0)
	for id, definition := range sideBoards {
		if _, err := e.client.Board(id).DefineJSON(ctx, json.RawMessage(definition), client.DefineOptions{}); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(manyBoards("board", min(e.tenth(), mostBoards)), limit.BatchRows) {
		if _, err := e.client.Apply(ctx, some, client.DefineOptions{}); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(memberIDs(0, e.tenth()), limit.BatchRows) {
		set := make([]redis.Z, len(some))
		for i, member := range some {
			set[i] = redis.Z{Member: member, Score: float64(e.nextScore())}
		}
		if err := errors.Join(e.redis.ZAdd(ctx, "set", set...).Err(), failure(e.client.Segment("vip").Add(ctx, 0, some...))); err != nil {
			return err
		}
	}
	return errors.Join(
		e.server.fill(e.population),
		e.fillBoard("zones", func(dst []byte, i int) []byte { return append(e.appendFirst(dst, i), `,"partition":"north"`...) }),
		failure(e.client.Board("guilds").DefineJSON(ctx, json.RawMessage(`{"source":{"boards":["raids"],"by":"group"}}`), client.DefineOptions{})),
		failure(e.client.Board("bystander").Submit(ctx, client.Submission{Member: "bystander", Score: "1"})),
		e.client.SetGroupMembers(ctx, "guild", memberIDs(0, guildSize)),
		e.client.SetFriends(ctx, hero, memberIDs(1, friendsEach+1)...),
		e.client.SetProfile(ctx, hero, json.RawMessage(`{"name":"Hero"}`)),
		e.server.call("GET", "/v1/activity", "", nil), // folds the load's activity
		e.server.settle(),
	)
}

// manyBoards returns definitions that all differ, of which one in ten has periods.
func manyBoards(prefix string, n int) []json.RawMessage {
	definitions := make([]json.RawMessage, n)
	for i := range definitions {
		period := ""
		if i%10 == 0 {
			period = `,"period":{"every":"year"}`
		}
		definitions[i] = fmt.Appendf(nil, `{"id":"%s-%d","title":"Board %d"%s}`, prefix, i, i, period)
	}
	return definitions
}

// fillBoard loads a tenth of the members into a board.
func (e *estate) fillBoard(id string, appendFields func(dst []byte, i int) []byte) error {
	return failure(onBoard(id, batches(e.tenth(), limit.BatchRows, appendFields)).run(context.Background(), e.server.Addr))
}

// onBoard sends the arena's load to another board.
func onBoard(id string, l load) load {
	request := l.request
	l.request = func(dst []byte, n int) []byte {
		method, rest, _ := strings.Cut(string(request(nil, n)), boardPath)
		return append(dst, method+"/v1/boards/"+id+rest...)
	}
	return l
}

// failure drops a call's result.
func failure[T any](_ T, err error) error { return err }

// expand fills in a request's blanks: $M is any member, $HERO one with friends, a guild and a
// profile, $N a number that is new, $SCORE any score, and $DEEP a position near the end.
func (e *estate) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	e.serial++
	for _, blank := range [...][2]string{
		{"$M", memberID(e.pick())}, {"$HERO", memberID(0)}, {"$N", strconv.Itoa(e.serial)},
		{"$SCORE", strconv.FormatInt(e.nextScore(), 10)}, {"$DEEP", strconv.Itoa(e.members * 9 / 10)},
	} {
		text = strings.ReplaceAll(text, blank[0], blank[1])
	}
	return text
}

// http makes a request such as `POST /events {...}` on a bare connection.
func (e *estate) http(request string) (err error) {
	method, rest, _ := strings.Cut(e.expand(request), " ")
	path, body, _ := strings.Cut(rest, " ")
	if path != "/metrics" {
		path = "/v1" + path
	}
	text := method + " " + path + headers + "Content-Type: application/json\r\nContent-Length: " + strconv.Itoa(len(body)) + "\r\n\r\n" + body
	if err := errors.Join(e.conn.SetDeadline(time.Now().Add(replyTimeout)), failure(io.WriteString(e.conn, text))); err != nil {
		return err
	}
	if e.reply, err = readReply(e.replies, e.reply); err != nil || method != "POST" {
		return err
	}
	return everyRowApplied(e.reply)
}

func (e *estate) resp(command string) error {
	var args []any
	for word := range strings.FieldsSeq(e.expand(command)) {
		args = append(args, word)
	}
	return e.redis.Do(context.Background(), args...).Err()
}

func (e *estate) cli(command string) error {
	cmd := exec.Command(e.bench.laurel, append(strings.Fields(e.expand(command)), "--url", "http://"+e.server.Addr, "--key="+adminKey)...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("laurel %s: %w: %s", command, err, &complaint)
	}
	return nil
}
