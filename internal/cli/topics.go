package cli

import (
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/kafka"
)

func kafkaFlags(flags *pflag.FlagSet, c *kafka.Config) {
	flags.StringSliceVar(&c.Brokers, "kafka-brokers", nil, "consume events from the Kafka brokers at these `ADDRS`, separated by commas")
	flags.StringVar(&c.Topic, "kafka-topic", "", "the `TOPIC` that holds the events")
	flags.StringVar(&c.Group, "kafka-group", "", "the consumer `GROUP`, which no other deployment may share (default \""+kafka.DefaultGroup+"\")")
	flags.StringVar(&c.DeadLetterTopic, "kafka-dead-letter-topic", "", "the `TOPIC` for malformed and refused events (default: the topic's name and \""+kafka.DeadLetterSuffix+"\")")
	flags.BoolVar(&c.TLS, "kafka-tls", false, "reach the brokers over TLS")
	flags.StringVar(&c.CAFile, "kafka-tls-ca", "", "trust the brokers' certificates only by the authorities in this PEM `FILE`")
	flags.StringVar(&c.CertFile, "kafka-tls-cert", "", "show the brokers the PEM certificate chain in this `FILE`")
	flags.StringVar(&c.KeyFile, "kafka-tls-key", "", "the PEM `FILE` with that certificate's private key")
	flags.StringVar(&c.SASL, "kafka-sasl", "", "log in to the brokers by this `MECHANISM`: plain, scram-sha-256 or scram-sha-512")
	flags.StringVar(&c.User, "kafka-user", "", "the SASL user's `NAME`")
	flags.StringVar(&c.Password, "kafka-password", "", "the SASL `PASSWORD`, best given as LAUREL_KAFKA_PASSWORD")
}

func topicsCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "topics", Short: "Show how far Kafka has been consumed, or stop waiting for a topic", Args: cobra.NoArgs}
	cmd.AddCommand(releaseTopicCommand(r))
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, _ []string) error {
		topics, err := c.Topics(cmd.Context())
		if err != nil {
			return err
		}
		columns := []column{{title: "topic"}, {title: "lag", numeric: true}, {title: "checked"}, {title: "watermark"}, {title: "periods"}}
		return printItems(cmd, *asJSON, "topics", topics, columns, func(t client.Topic) []string {
			periods := "wait"
			if t.Released {
				periods = "released"
			}
			return []string{t.Name, strconv.FormatInt(t.Lag, 10), timeCell(t.CheckedAt), timeCell(t.Watermark), periods}
		})
	})
}

func releaseTopicCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{Use: "release TOPIC", Short: "Let periods close without a topic that no node consumes any more", Args: arguments(1, 1)}
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		return printResult(cmd, false, nil, c.ReleaseTopic(cmd.Context(), args[0]), "Periods no longer wait for "+args[0]+", until a node consumes it again.")
	})
}
