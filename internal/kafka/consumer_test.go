package kafka_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/kafka"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
)

func (w *world) committed(group string, partition int32) int64 {
	request := kmsg.NewPtrOffsetFetchRequest()
	request.Group, request.Topics = group, []kmsg.OffsetFetchRequestTopic{{Topic: topic, Partitions: []int32{partition}}}
	if reply := must(request.RequestWith(w.ctx, w.broker.Client)); len(reply.Topics) > 0 {
		return reply.Topics[0].Partitions[0].Offset
	}
	return -1
}

func TestARecordCountsOnce(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)

		// The effect is durable, but the consumer never learns of that, and so commits nothing to Kafka.
		stop := w.consume(kafka.Config{})
		w.store.mute.Store(true)
		w.produce(0, event("ann", 5))
		await(t, "the total", "ann 5", func() string { return w.standings(service.Address{Board: "total"}) })
		if stop(); w.committed(kafka.DefaultGroup, 0) > 0 {
			t.Error("an offset was committed before its effect was acknowledged")
		}
		w.restart()
		stop = w.consume(kafka.Config{})
		w.wantTotals("ann 5")

		// An outage drops nothing.
		w.store.refusing.Store(true)
		w.produce(0, event("ann", 10))
		await(t, "failed transactions", true, func() bool { return w.store.failures.Load() > 5 })
		w.store.refusing.Store(false)
		w.wantTotals("ann 15")
		await(t, "the committed offset", 2, func() int64 { return w.committed(kafka.DefaultGroup, 0) })

		// A consumer that holds the same partitions, as one does that has missed a rebalance.
		stopOther := w.consume(kafka.Config{Group: "other"})
		await(t, "the other's offset", true, func() bool {
			w.produce(1, event("bob", 0))
			return w.committed("other", 1) > 0
		})
		for i := range int32(15) {
			w.produce(i%3, slices.Repeat([]string{event("bob", 1)}, 20)...)
		}
		w.wantTotals("bob 300, ann 15")
		stopOther()

		// The new topic's offsets are below those that have been applied.
		check(w.broker.DeleteTopic(w.ctx, topic))
		check(w.broker.CreateTopic(w.ctx, topic, 4))
		w.produce(0, event("ann", 1))
		w.produce(3, event("ann", 1))
		w.wantTotals("bob 300, ann 17")
		stop()
	})
}

// A store that is older than the group's commits, as after a restore, gets what it lacks.
func TestTheStoreSaysWhereToResume(t *testing.T) {
	w := newWorld(t, teststore.Embedded)
	w.produce(0, event("ann", 5))
	stop := w.consume(kafka.Config{})
	w.wantTotals("ann 5")
	await(t, "the committed offset", 1, func() int64 { return w.committed(kafka.DefaultGroup, 0) })
	stop()

	w.open = teststore.Embedded.New(t)
	w.restart()
	t.Cleanup(func() { stop(); check(w.store.Close()) }) // before its directory goes

	// Nothing is used up while no board could take it.
	stop = w.consume(kafka.Config{})
	await(t, "a pause", true, func() bool { return w.store.refusals.Load() > 0 })
	w.define("total", adding)
	w.wantTotals("ann 5")
}

func TestWhatRetentionTakesIsCounted(t *testing.T) {
	w := newWorld(t, teststore.Embedded)
	lost := func() float64 {
		var m dto.Metric
		check(metrics.KafkaLost.Write(&m))
		return m.GetCounter().GetValue()
	}
	before := lost()
	w.produce(0, event("ann", 1))
	stop := w.consume(kafka.Config{})
	w.wantTotals("ann 1")
	stop()

	w.produce(0, event("ann", 10), event("ann", 100))
	w.produce(0, event("ann", 1000))
	request := kmsg.NewPtrDeleteRecordsRequest()
	request.Topics = []kmsg.DeleteRecordsRequestTopic{{Topic: topic, Partitions: []kmsg.DeleteRecordsRequestTopicPartition{{Offset: 3}}}}
	must(request.RequestWith(w.ctx, w.broker.Client))
	w.consume(kafka.Config{})
	if w.wantTotals("ann 1001"); lost()-before != 2 {
		t.Errorf("%v records are counted as lost, want 2", lost()-before)
	}
}

func TestPositionsTellRedeliveryFromLoss(t *testing.T) {
	w := newWorld(t, teststore.Embedded)
	log := intake.Log{Topic: topic}
	deliver := func(from intake.Position, epoch int32, offset int64, points int) error {
		record := intake.Record{After: intake.Position{Epoch: epoch, Next: offset + 1}, Value: []byte(event("ann", points))}
		record.Parse()
		batch := intake.Batch{Log: log, Records: []intake.Record{record}, From: map[int32]intake.Position{0: from}}
		_, err := w.Consume(w.ctx, access.Root, &batch)
		return err
	}
	check(deliver(intake.Start, 1, 7, 1))
	check(deliver(intake.Start, 1, 7, 10))   // again
	check(deliver(intake.Start, 2, 5, 100))  // a new leader had lost the end of the log
	check(deliver(intake.Start, 1, 8, 1000)) // from the lost end
	if err := deliver(intake.Position{Epoch: 2, Next: 9}, 2, 9, 10000); !errors.Is(err, intake.ErrRewound) {
		t.Errorf("a batch after records that the store has lost: %v", err)
	}
	log.ID[0] = 1 // the brokers have been upgraded, and now give ids
	check(deliver(intake.Start, 2, 5, 100))
	log.ID[0] = 2 // the topic has been created anew
	check(deliver(intake.Start, 0, 0, 2))
	if got := w.standings(service.Address{Board: "total"}); got != "ann 103" {
		t.Errorf("the totals are %q", got)
	}
}

func TestAPeriodWaitsForKafka(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)
		weekly := `"period":{"every":"week"},"rewards":[{"ranks":1,"grant":{"gems":1}}]`
		w.define("weekly", adding+","+weekly)
		w.define("unfed", weekly)
		// pass moves the clock, and returns which boards have sealed the week before.
		pass := func(d time.Duration) (sealed string) {
			w.clock.Add(int64(d))
			check(w.RunDueJobs(w.ctx))
			for _, id := range []string{"weekly", "unfed"} {
				if periods, _, err := w.Periods(w.ctx, access.Root, id, "", 2); err == nil && len(periods) == 2 && string(periods[1].State) == "closed" {
					sealed += id + " "
				}
			}
			return sealed
		}
		wantSealed := func(want string, after time.Duration) {
			t.Helper()
			if got := pass(after); got != want {
				t.Fatalf("closed: %q, want %q", got, want)
			}
		}

		stop := w.consume(kafka.Config{})
		w.produce(0, event("ann", 5))
		w.wantTotals("ann 5")
		stop()
		w.clock.Add(int64(5 * time.Minute))
		w.produce(1, event("bob", 4), event("bob", 4)) // the third partition stays idle
		wantSealed("unfed ", 15*time.Minute)
		w.produce(0, event("ann", 100))

		// A node that consumes nothing waits too, and so does one whose consumer has yet to connect.
		w.restart()
		wantSealed("unfed ", time.Minute)
		w.consumer(kafka.Config{})
		wantSealed("unfed ", time.Minute)

		stop = w.consume(kafka.Config{})
		w.wantTotals("ann 105, bob 8")
		wantSealed("weekly unfed ", time.Minute)
		if got := w.standings(service.Address{Board: "weekly", Period: "2026-W53"}); got != "bob 8, ann 5" {
			t.Errorf("the week's standings are %q", got)
		}
		if won, _, err := w.Rewards(w.ctx, access.Root, []byte("bob"), "", 10); err != nil || len(won) != 1 {
			t.Errorf("bob's rewards: %v, %v", won, err)
		}

		stop()
		wantSealed("unfed ", 7*24*time.Hour)
		check(w.ReleaseTopic(w.ctx, access.Root, topic))
		wantSealed("weekly unfed ", time.Minute)
	})
}

func TestClosingByHandWaitsForKafka(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)
		w.define("season", adding+`,"period":{"every":"manual"}`)
		w.consumer(kafka.Config{})
		w.produce(0, event("ann", 5))
		w.clock.Add(int64(time.Second))

		season := service.Address{Board: "season", Period: "1"}
		impatient, cancel := context.WithTimeout(w.ctx, 60*time.Millisecond)
		defer cancel()
		if _, err := w.Close(impatient, access.Root, season); err == nil {
			t.Fatal("the season closed while nothing was being consumed")
		}
		w.consume(kafka.Config{})
		await(t, "the entries of the closed season", 1, func() int {
			status, _ := w.Close(w.ctx, access.Root, season) // on a slow machine, its patience may end first
			return status.Total
		})
	})
}

func TestOnlyCommittedRecordsCount(t *testing.T) {
	w := newWorld(t, teststore.Embedded)
	producer := must(kgo.NewClient(kgo.SeedBrokers(w.broker.Addr), kgo.TransactionalID("game"), kgo.RecordPartitioner(kgo.ManualPartitioner())))
	defer producer.Close()
	begin := func(points int) {
		check(producer.BeginTransaction())
		check(producer.ProduceSync(w.ctx, &kgo.Record{Topic: topic, Value: []byte(event("ann", points)), Timestamp: w.now()}).FirstErr())
	}
	w.consume(kafka.Config{})
	begin(100)
	check(producer.EndTransaction(w.ctx, kgo.TryAbort))
	w.wantTotals("")

	begin(5)
	moment := w.clock.Add(1)
	state := func() *intake.Topic { return must(w.Topics(w.ctx, access.Root))[0] }
	await(t, "a look at the topic", moment, func() int64 { return state().CheckedAt })
	if found := state(); found.Watermark >= moment || found.Lag != 1 {
		t.Errorf("with a transaction open: %+v", found)
	}
	check(producer.EndTransaction(w.ctx, kgo.TryCommit))
	w.wantTotals("ann 5")
}

func TestDeadLettersOutliveACrash(t *testing.T) {
	teststore.Each(t, func(t *testing.T, kind teststore.Kind) {
		w := newWorld(t, kind)
		w.define("small", adding+`,"fields":[{"name":"score","max":10}]`)
		huge := `{"data":"` + strings.Repeat("x", max(limit.EventBytes, 800<<10)) + `"}`
		w.produce(2, "{", event("ann", 20), "["+event("bob", 1)+`, {"type":"match","member":"cy"}]`, huge)
		w.produce(1, "["+strings.Repeat("0,", limit.BatchRows)+"0]")
		keyed := &kgo.Record{Topic: topic, Key: []byte("k"), Headers: []kgo.RecordHeader{{Key: "trace", Value: []byte("t")}}}
		check(w.broker.Client.ProduceSync(w.ctx, keyed).FirstErr())

		// This consumer applies the records, but its letters go to a topic that takes nothing so large.
		request := kmsg.NewPtrCreateTopicsRequest()
		request.Topics = []kmsg.CreateTopicsRequestTopic{{Topic: "tiny", NumPartitions: 1, ReplicationFactor: 1,
			Configs: []kmsg.CreateTopicsRequestTopicConfig{{Name: "max.message.bytes", Value: kmsg.StringPtr("10")}}}}
		must(request.RequestWith(w.ctx, w.broker.Client))
		stop := w.consume(kafka.Config{DeadLetterTopic: "tiny"})
		w.wantTotals("ann 20, bob 1")
		stop()
		w.restart()
		w.consume(kafka.Config{})

		letters := deadLetters(t, w.broker, 6)
		for source, want := range map[string][]string{
			"2/0/0": {"not valid JSON", "laurel-code invalid", "value {\n", "laurel-timestamp 2027-01-03T23:50:00Z"},
			"2/1/0": {`"board":"small"`, "above the max", "laurel-partial true"},
			"2/2/1": {`value {"type":"match","member":"cy"}`, `"board":"total"`},
			"2/3/0": {"laurel-code too_large", "laurel-truncated true"},
			"1/0/0": {"send them in parts"},
			"0/0/0": {"key k", "trace t"},
		} {
			letter := letters[topic+"/"+source]
			if letter == nil {
				t.Fatalf("no letter from %s", source)
			}
			text := fmt.Sprintf("key %s\nvalue %.100s\n", letter.Key, letter.Value)
			for _, h := range letter.Headers {
				text += fmt.Sprintf("%s %s\n", h.Key, h.Value)
			}
			for _, part := range want {
				if !strings.Contains(text, part) {
					t.Errorf("the letter from %s lacks %q:\n%s", source, part, text)
				}
			}
		}
		await(t, "letters in the store", 0, func() int { return len(must(w.DeadLetters(w.ctx, access.Root, topic, []int32{0, 1, 2}, 3, 10))) })
		w.wantTotals("ann 20, bob 1")
	})
}

func TestTLSAndSASL(t *testing.T) {
	w, dir := newWorld(t, teststore.Embedded), t.TempDir()
	trust := must(testserver.WriteCertificate(dir))
	cert, key := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	secured := &tls.Config{Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(cert, key))}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: trust.RootCAs}
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		cluster := must(kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(1, topic), kfake.TLS(secured), kfake.EnableSASL(), kfake.Superuser(mechanism, "laurel", "secret")))
		stop := w.consume(kafka.Config{Brokers: cluster.ListenAddrs(), CAFile: cert, CertFile: cert, KeyFile: key, SASL: mechanism, User: "laurel", Password: "secret"})
		w.catchUp()
		stop()
		cluster.Close()
	}
}

func TestBadConfigurations(t *testing.T) {
	brokers := []string{"127.0.0.1:1"}
	for complaint, config := range map[string]kafka.Config{
		"--kafka-brokers":    {Topic: "t"},
		"not the name":       {Brokers: brokers, Topic: "a,b"},
		"consumed again":     {Brokers: brokers, Topic: "t", DeadLetterTopic: "t"},
		"HOST:PORT":          {Brokers: []string{"127.0.0.1:port"}, Topic: "t"},
		"--kafka-user":       {Brokers: brokers, Topic: "t", SASL: "plain"},
		"use plain":          {Brokers: brokers, Topic: "t", User: "u", Password: "p"},
		"no PEM certificate": {Brokers: brokers, Topic: "t", CAFile: "config.go"},
	} {
		if _, err := kafka.New(config, kafka.Options{Logger: slog.Default()}); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%+v: got %v, want a complaint with %q", config, err, complaint)
		}
	}
}
