// Package metrics holds the process's Prometheus metrics.
//
// Label values come from the code, never from a request, so the number of series is bounded.
// A store function may run more than once, so count after its commit.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const namespace = "laurel"

var (
	registry = prometheus.NewRegistry()
	register = promauto.With(registry)
)

// The metrics of features.
var (
	Events    = counters("events_total", "Game events, by outcome.", "outcome")
	Anomalies = counters("anomalies_total", "Submissions that a guard found suspect, by what it did.", "action")

	KafkaLag       = gauge("kafka_lag_records", "Records of the Kafka topic, in all partitions, that are not yet applied.")
	KafkaWatermark = gauge("kafka_watermark_timestamp_seconds", "A time such that every record that the Kafka topic held then has been applied.")
	KafkaLost      = counters("kafka_lost_records_total", "Records that Kafka deleted before they were consumed, in the partitions that this node held.").WithLabelValues()
	DeadLetters    = counters("kafka_dead_letters_total", "Dead letters that this node has sent, by the code of their first reason.", "code")
)

func counters(name, help string, labels ...string) *prometheus.CounterVec {
	return register.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, labels)
}

func gauge(name, help string) prometheus.Gauge {
	return register.NewGauge(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help})
}
