//go:build broker

package kafka_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/kafka/kafkatest"
	"github.com/laurel/laurel/internal/testserver"
)

const (
	partitions = 6
	players    = 200
)

// node is a laurel process.
type node struct {
	*testserver.Process
	*client.Client
}

func startNode(t *testing.T, command ...string) node {
	p := must(testserver.NewProcess())
	n := node{p, must(client.New("http://"+p.Addr, "the-admin-key-of-this-test"))}
	p.Command = slices.Concat(command, []string{"--http", p.Addr, "--resp", "off"})
	p.Env = []string{"LAUREL_ADMIN_KEY=the-admin-key-of-this-test"}
	p.Ready = func() bool { return strings.Contains(p.Log(), "msg=serving") }
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(p.Log())
		}
		p.Close()
	})
	check(p.Start())
	return n
}

var holding = regexp.MustCompile(`consuming Kafka.* partitions=`)

// awaitWork returns once n holds partitions, and more has been applied since.
func (n node) awaitWork(t *testing.T) {
	t.Helper()
	await(t, "an assignment", true, func() bool { return holding.MatchString(n.Log()) })
	before := n.totals(t)
	await(t, "progress", true, func() bool { return n.totals(t) != before })
}

func (n node) totals(t *testing.T) (totals [players]int64) {
	for _, entry := range must(n.Board("total").Page(t.Context(), client.Query{Limit: players})).Entries {
		var player int
		must(fmt.Sscan(entry.Member, &player))
		must(fmt.Sscan(string(entry.Score), &totals[player]))
	}
	return totals
}

// game produces events without ids, in transactions of which some are aborted, until it is over.
type game struct {
	over      atomic.Bool
	totals    [players]int64
	events    int
	malformed int
}

func (g *game) play(t *testing.T, broker *kafkatest.Broker) {
	producer := must(kgo.NewClient(kgo.SeedBrokers(broker.Addr), kgo.TransactionalID("game"), kgo.RecordPartitioner(kgo.ManualPartitioner())))
	defer producer.Close()
	random := rand.New(rand.NewPCG(1, 2))
	for ; !g.over.Load(); time.Sleep(10 * time.Millisecond) {
		commit := random.IntN(5) > 0
		records := []*kgo.Record{{Topic: topic, Partition: random.Int32N(partitions), Value: []byte("not an event")}}
		for range 200 {
			player, points := random.IntN(players), 1+random.IntN(9)
			records = append(records, &kgo.Record{Topic: topic, Partition: random.Int32N(partitions), Value: []byte(event(fmt.Sprint(player), points))})
			if commit {
				g.totals[player] += int64(points)
				g.events++
			}
		}
		check(producer.BeginTransaction())
		check(producer.ProduceSync(t.Context(), records...).FirstErr())
		if check(producer.EndTransaction(t.Context(), kgo.TransactionEndTry(commit))); commit {
			g.malformed++
		}
	}
}

// TestApacheKafka feeds a cluster and an embedded server from one topic, while their processes are killed, stopped and added.
func TestApacheKafka(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "laurel")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/laurel").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	broker, err := kafkatest.Apache()
	testserver.Need(t, err)
	t.Cleanup(broker.Close)
	check(broker.CreateTopic(t.Context(), topic, partitions))

	serve := []string{binary, "serve", "--kafka-brokers", broker.Addr, "--kafka-topic", topic}
	single := startNode(t, append(serve, "--data", "data", "--kafka-group", "single", "--kafka-dead-letter-topic", "others")...)
	clustered := slices.Concat(serve, []string{"--redis", testserver.Standalone(testserver.Redis).Shared(t).URL(), "--mysql", testserver.SQL(testserver.MariaDB).Shared(t).Database(t)})
	first := startNode(t, clustered...)
	for _, n := range []node{single, first} {
		must(n.Board("total").DefineJSON(t.Context(), []byte("{"+adding+"}"), client.DefineOptions{}))
	}

	var g game
	var playing sync.WaitGroup
	playing.Go(func() { g.play(t, broker) })
	end := func() {
		g.over.Store(true)
		playing.Wait()
	}
	defer end()

	single.awaitWork(t)
	first.awaitWork(t)
	second := startNode(t, clustered...)
	second.awaitWork(t)
	for range 2 { // each waits for the group to notice a crash, and then works off a backlog
		single.Kill()
		first.Kill()
		check(single.Start())
		check(first.Start())
		single.awaitWork(t)
		first.awaitWork(t)
	}
	second.Stop()
	third := startNode(t, clustered...)
	third.awaitWork(t)
	end()

	ended := time.Now()
	for name, n := range map[string]node{"embedded": single, "cluster": third} {
		await(t, name+": the watermark", true, func() bool { return must(n.Topics(t.Context()))[0].Watermark.After(ended) })
		if got := n.totals(t); got != g.totals {
			t.Errorf("%s: the totals are\n%v, want\n%v", name, got, g.totals)
		}
	}
	deadLetters(t, broker, g.malformed)
	t.Logf("%d events and %d dead letters", g.events, g.malformed)
}
