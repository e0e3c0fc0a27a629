package kafka_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/kafka"
	"github.com/laurel/laurel/internal/kafka/kafkatest"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

const (
	topic = "games"
	// adding is the part of a definition that sums the points of events.
	adding = `"operator":"add","ties":"id_asc","feed":[{"event":"match","fields":{"score":"data.points"}}]`
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func event(member string, points int) string {
	return fmt.Sprintf(`{"type":"match","member":%q,"data":{"points":%d}}`, member, points)
}

// await polls until got returns want.
func await[T comparable](t *testing.T, what string, want T, got func() T) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(2*time.Millisecond + time.Since(start)/50) {
		if last := got(); last == want {
			return
		} else if time.Since(start) > time.Minute {
			t.Fatalf("%s: got %v, want %v", what, last, want)
		}
	}
}

// faulty is a real store whose transactions can be made to fail.
type faulty struct {
	store.Store
	// While refusing, nothing commits. While mute, transactions commit and yet report failure.
	refusing, mute atomic.Bool
	// failures counts those, and refusals the transactions that gave up of their own accord.
	failures, refusals atomic.Int64
}

func (f *faulty) Update(ctx context.Context, write func(store.Tx) error) error {
	if !f.refusing.Load() {
		if err := f.Store.Update(ctx, write); err != nil {
			f.refusals.Add(1)
			return err
		} else if !f.mute.Load() {
			return nil
		}
	}
	f.failures.Add(1)
	return problem.New(problem.Unavailable, "the store is out")
}

// world is a broker with a topic of three partitions, and a service whose clock stands still until it is set.
type world struct {
	*service.Service
	t      *testing.T
	ctx    context.Context
	broker *kafkatest.Broker
	open   func() store.Store
	store  *faulty
	clock  atomic.Int64
}

// sunday is ten minutes before the end of the week 2026-W53.
var sunday = time.Date(2027, 1, 3, 23, 50, 0, 0, time.UTC)

func newWorld(t *testing.T, kind teststore.Kind) *world {
	w := &world{t: t, ctx: t.Context(), broker: must(kafkatest.Fake()), open: kind.New(t)}
	t.Cleanup(w.broker.Close)
	check(w.broker.CreateTopic(w.ctx, topic, 3))
	w.clock.Store(sunday.UnixNano())
	w.start()
	t.Cleanup(func() { check(w.store.Close()) })
	w.define("total", adding)
	return w
}

func (w *world) now() time.Time { return time.Unix(0, w.clock.Load()) }

func (w *world) start() {
	w.store = &faulty{Store: w.open()}
	w.Service = must(service.New(w.store, service.Options{AdminKey: "key", Now: w.now}))
}

func (w *world) restart() {
	check(w.store.Close())
	w.start()
}

func (w *world) define(id, keys string) {
	_, _, err := w.PutBoard(w.ctx, access.Root, id, []byte("{"+keys+"}"), service.PutOptions{})
	check(err)
}

func (w *world) consumer(config kafka.Config) *kafka.Consumer {
	if config.Topic = topic; config.Brokers == nil {
		config.Brokers = []string{w.broker.Addr}
	}
	logger := slog.New(slog.NewTextHandler(w.t.Output(), nil))
	c := must(kafka.New(config, kafka.Options{Now: w.now, Logger: logger, Interval: 20 * time.Millisecond}))
	check(c.Attach(w.ctx, w.Service))
	return c
}

// consume runs a consumer until stop is called, or the test ends.
func (w *world) consume(config kafka.Config) (stop func()) {
	ctx, cancel := context.WithCancel(w.ctx)
	var running sync.WaitGroup
	c := w.consumer(config)
	running.Go(func() { c.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	w.t.Cleanup(stop)
	return stop
}

// produce sends records that are dated by the world's clock.
func (w *world) produce(partition int32, values ...string) {
	records := make([]*kgo.Record, len(values))
	for i, value := range values {
		records[i] = &kgo.Record{Topic: topic, Partition: partition, Value: []byte(value), Timestamp: w.now()}
	}
	check(w.broker.Client.ProduceSync(w.ctx, records...).FirstErr())
}

// catchUp returns once the watermark says that all that has been produced is applied.
func (w *world) catchUp() {
	w.t.Helper()
	moment := w.clock.Add(1)
	await(w.t, "the watermark", moment, func() int64 { return must(w.Topics(w.ctx, access.Root))[0].Watermark })
}

func (w *world) standings(at service.Address) string {
	var l standings.Listing
	check(w.Entries(w.ctx, access.Root, at, &standings.PageQuery{Limit: 100}, &l))
	var entries []string
	for _, e := range l.Entries {
		entries = append(entries, fmt.Sprintf("%s %d", row.AppendID(nil, e.Row.Member()), l.Rules.FirstValue(e.Row)))
	}
	return strings.Join(entries, ", ")
}

// wantTotals catches up and then looks once, so a watermark that runs ahead fails too.
func (w *world) wantTotals(want string) {
	w.t.Helper()
	if w.catchUp(); w.standings(service.Address{Board: "total"}) != want {
		w.t.Fatalf("the totals are %q, want %q", w.standings(service.Address{Board: "total"}), want)
	}
}

// deadLetters reads the dead-letter topic until it has given n distinct letters, and returns them by source.
func deadLetters(t *testing.T, broker *kafkatest.Broker, n int) map[string]*kgo.Record {
	client := must(kgo.NewClient(kgo.SeedBrokers(broker.Addr), kgo.ConsumeTopics(topic+kafka.DeadLetterSuffix),
		kgo.MetadataMinAge(10*time.Millisecond), kgo.MetadataMaxAge(50*time.Millisecond)))
	defer client.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	letters := map[string]*kgo.Record{}
	for len(letters) < n && ctx.Err() == nil {
		client.PollFetches(ctx).EachRecord(func(r *kgo.Record) { letters[header(r, "laurel-source")] = r })
	}
	if len(letters) != n {
		t.Fatalf("got %d dead letters, want %d", len(letters), n)
	}
	return letters
}

func header(r *kgo.Record, key string) string {
	for _, h := range r.Headers {
		if h.Key == key {
			return string(h.Value)
		}
	}
	return ""
}
