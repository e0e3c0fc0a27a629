// Package kafkatest runs Kafka brokers on loopback for tests and benchmarks:
// franz-go's own, in this process, or Apache Kafka.
package kafkatest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/laurel/laurel/internal/testserver"
)

// JarsVariable names the environment variable with the directory of the jars that testdata/pom.xml fetches.
const JarsVariable = "LAUREL_TEST_KAFKA_JARS"

// Broker is a cluster of one broker.
type Broker struct {
	Name, Addr string
	// Client produces to the partition that a record names.
	Client *kgo.Client
	stop   func()
}

func connect(name, addr string, stop func()) (*Broker, error) {
	client, err := kgo.NewClient(kgo.SeedBrokers(addr), kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerLinger(0))
	if err != nil {
		stop()
		return nil, err
	}
	return &Broker{Name: name, Addr: addr, Client: client, stop: stop}, nil
}

// Fake starts kfake, which speaks the protocol and keeps its records in memory.
func Fake() (*Broker, error) {
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1))
	if err != nil {
		return nil, err
	}
	return connect("kfake", cluster.ListenAddrs()[0], cluster.Close)
}

const settings = `process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://BROKER_ADDR,CONTROLLER://CONTROLLER_ADDR
controller.listener.names=CONTROLLER
controller.quorum.voters=1@CONTROLLER_ADDR
log.dirs=logs
auto.create.topics.enable=false
group.initial.rebalance.delay.ms=0
log.cleaner.enable=false
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
`

// Apache starts Apache Kafka in KRaft mode, or returns testserver.ErrMissing.
func Apache() (*Broker, error) {
	jars := os.Getenv(JarsVariable)
	if jars == "" {
		return nil, fmt.Errorf("%w: set %s to the directory that holds Apache Kafka's jars", testserver.ErrMissing, JarsVariable)
	}
	controller, err := testserver.FreeAddr()
	if err != nil {
		return nil, err
	}
	p, err := testserver.NewProcess()
	if err != nil {
		return nil, err
	}
	b, err := connect("Apache Kafka", p.Addr, p.Close)
	if err != nil {
		return nil, err
	}
	java := func(args ...string) []string {
		return append([]string{"java", "-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-cp", filepath.Join(jars, "*")}, args...)
	}
	p.Command = java("kafka.Kafka", "server.properties")
	p.Ready = func() bool { return b.Client.Ping(context.Background()) == nil }

	text := strings.NewReplacer("BROKER_ADDR", p.Addr, "CONTROLLER_ADDR", controller).Replace(settings)
	err = os.WriteFile(filepath.Join(p.Dir, "server.properties"), []byte(text), 0o600)
	if err == nil {
		err = run(p.Dir, java("kafka.tools.StorageTool", "format", "--cluster-id", "LaurelTestCluster0000A", "--config", "server.properties"))
	}
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func run(dir string, command []string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// Close stops the broker and removes its records.
func (b *Broker) Close() {
	b.Client.Close()
	b.stop()
}

// CreateTopic creates a topic.
func (b *Broker) CreateTopic(ctx context.Context, name string, partitions int32) error {
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = []kmsg.CreateTopicsRequestTopic{{Topic: name, NumPartitions: partitions, ReplicationFactor: 1}}
	reply, err := request.RequestWith(ctx, b.Client)
	if err != nil {
		return err
	}
	return kerr.ErrorForCode(reply.Topics[0].ErrorCode)
}

// DeleteTopic deletes a topic.
func (b *Broker) DeleteTopic(ctx context.Context, name string) error {
	defer b.Client.PurgeTopicsFromClient(name)
	request := kmsg.NewPtrDeleteTopicsRequest()
	request.TopicNames, request.Topics = []string{name}, []kmsg.DeleteTopicsRequestTopic{{Topic: &name}}
	reply, err := request.RequestWith(ctx, b.Client)
	if err != nil {
		return err
	}
	return kerr.ErrorForCode(reply.Topics[0].ErrorCode)
}

// Fill produces n records, to some partitions in turn, and returns when the broker has them.
func (b *Broker) Fill(ctx context.Context, topic string, partitions, n int, value func(i int) []byte) error {
	var failure error // promises run one at a time
	for i := range n {
		record := &kgo.Record{Topic: topic, Partition: int32(i % partitions), Value: value(i)}
		b.Client.Produce(ctx, record, func(_ *kgo.Record, err error) { failure = cmp.Or(failure, err) })
	}
	if err := b.Client.Flush(ctx); err != nil {
		return err
	}
	return failure
}
