package kafka

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// The defaults of Config.
const (
	DefaultGroup     = "laurel"
	DeadLetterSuffix = ".dead-letters"
)

// Config says what to consume. The zero value is nothing.
type Config struct {
	// Brokers are hosts with ports, of which one must answer.
	Brokers []string
	Topic   string
	Group   string
	// DeadLetterTopic is Topic with DeadLetterSuffix by default.
	DeadLetterTopic string

	// TLS is implied by any of the PEM files. Without CAFile the system's roots are trusted.
	TLS                       bool
	CAFile, CertFile, KeyFile string
	// SASL is plain, scram-sha-256 or scram-sha-512, or empty for none.
	SASL, User, Password string
}

// Enabled reports whether c says anything, which must then be complete.
func (c *Config) Enabled() bool {
	return len(c.Brokers) > 0 || c.TLS ||
		cmp.Or(c.Topic, c.Group, c.DeadLetterTopic, c.CAFile, c.CertFile, c.KeyFile, c.SASL, c.User, c.Password) != ""
}

var topicName = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,249}$`)

// complete checks c, fills in its defaults and returns the options that reach the brokers.
func (c *Config) complete() ([]kgo.Opt, error) {
	if len(c.Brokers) == 0 || c.Topic == "" {
		return nil, errors.New("consuming Kafka needs both --kafka-brokers and --kafka-topic")
	}
	c.Group, c.DeadLetterTopic = cmp.Or(c.Group, DefaultGroup), cmp.Or(c.DeadLetterTopic, c.Topic+DeadLetterSuffix)
	for _, name := range []string{c.Topic, c.DeadLetterTopic} {
		if !topicName.MatchString(name) {
			return nil, fmt.Errorf("%.300q is not the name of a Kafka topic: that is up to 249 letters, digits, dots, dashes and underscores", name)
		}
	}
	if c.DeadLetterTopic == c.Topic {
		return nil, errors.New("dead letters would be consumed again: give --kafka-dead-letter-topic another topic")
	}

	opts := []kgo.Opt{kgo.SeedBrokers(c.Brokers...), kgo.ClientID("laurel"), kgo.DisableClientMetrics()}
	if c.TLS || cmp.Or(c.CAFile, c.CertFile, c.KeyFile) != "" {
		secured, err := c.tls()
		if err != nil {
			return nil, err
		}
		opts = append(opts, kgo.DialTLSConfig(secured))
	}
	if cmp.Or(c.SASL, c.User, c.Password) != "" {
		mechanism, err := c.sasl()
		if err != nil {
			return nil, err
		}
		opts = append(opts, kgo.SASL(mechanism))
	}
	if err := kgo.ValidateOpts(opts...); err != nil {
		return nil, fmt.Errorf("--kafka-brokers takes HOST:PORT, separated by commas: %w", err)
	}
	return opts, nil
}

func (c *Config) tls() (*tls.Config, error) {
	config := new(tls.Config)
	if c.CAFile != "" {
		pem, err := os.ReadFile(c.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--kafka-tls-ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--kafka-tls-ca: %s holds no PEM certificate", c.CAFile)
		}
	}
	if c.CertFile != "" || c.KeyFile != "" {
		pair, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("--kafka-tls-cert and --kafka-tls-key must name a certificate and its key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func (c *Config) sasl() (sasl.Mechanism, error) {
	if c.User == "" || c.Password == "" {
		return nil, errors.New("SASL needs --kafka-sasl, --kafka-user and LAUREL_KAFKA_PASSWORD together")
	}
	switch salted := (scram.Auth{User: c.User, Pass: c.Password}); strings.ToLower(c.SASL) {
	case "plain":
		return plain.Auth{User: c.User, Pass: c.Password}.AsMechanism(), nil
	case "scram-sha-256":
		return salted.AsSha256Mechanism(), nil
	case "scram-sha-512":
		return salted.AsSha512Mechanism(), nil
	}
	return nil, fmt.Errorf("--kafka-sasl is %.40q: use plain, scram-sha-256 or scram-sha-512", c.SASL)
}
