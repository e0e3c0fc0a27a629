// Package index is the Redis half of the cluster store. For each table it keeps
// a sorted set of the rows, a hash from member to row and, for dense ranks, a
// sorted set of the scores. All of it can be built again from MySQL.
package index

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/redis/rueidis"
)

const (
	defaultPrefix = "laurel:"
	dialTimeout   = 2 * time.Second
	// topologyInterval is how soon a Cluster failover is noticed without an error to prompt it.
	topologyInterval = 5 * time.Second
)

var errBadURL = errors.New("write it as redis://user:password@host:6379/0, and percent-encode any of / ? # % and space in the password")

// Client talks to one Redis or Valkey: standalone, under Sentinel or a Cluster.
type Client struct {
	redis  rueidis.Client
	prefix string
}

// Key names a table's index.
type Key struct{ Space, Table uint64 }

// Open connects to the Redis that the URL names.
func Open(address, prefix string) (*Client, error) {
	if prefix == "" {
		prefix = defaultPrefix
	}
	if strings.ContainsAny(prefix, `{}*?[]\`) {
		return nil, fmt.Errorf(`the key prefix %q holds one of {}*?[]\, which Redis gives a meaning: choose another`, prefix)
	}
	options, err := parseURL(address)
	if err != nil {
		return nil, fmt.Errorf("the Redis URL: %w", err)
	}
	redis, err := rueidis.NewClient(options)
	if err != nil {
		return nil, fmt.Errorf("connecting to Redis: %w", err)
	}
	return &Client{redis: redis, prefix: prefix}, nil
}

func parseURL(address string) (rueidis.ClientOption, error) {
	// The parsers' errors quote pieces of the URL, which may be of the password. So
	// would an error about the host, if a character in the password ends that early.
	u, err := url.Parse(address)
	if err != nil || strings.Contains(u.EscapedPath()+u.Fragment, "@") {
		return rueidis.ClientOption{}, errBadURL
	}
	options, err := rueidis.ParseURL(address)
	if err != nil {
		return options, errBadURL
	}
	query := u.Query()
	if path := query.Get("ca_file"); path != "" {
		if options.TLSConfig == nil {
			return options, errors.New("ca_file needs the scheme rediss")
		}
		pem, err := os.ReadFile(path)
		if err != nil {
			return options, err
		}
		if options.TLSConfig.RootCAs = x509.NewCertPool(); !options.TLSConfig.RootCAs.AppendCertsFromPEM(pem) {
			return options, fmt.Errorf("ca_file %s holds no PEM certificate", path)
		}
	}
	if options.Dialer.Timeout == 0 {
		options.Dialer.Timeout = dialTimeout
	}
	options.Sentinel.Username, options.Sentinel.Password = query.Get("sentinel_username"), query.Get("sentinel_password")
	options.Sentinel.Dialer, options.Sentinel.TLSConfig = options.Dialer, options.TLSConfig
	options.ClusterOption.ShardsRefreshInterval = topologyInterval
	options.DisableCache, options.DisableRetry = true, true
	options.PipelineMultiplex = -1
	return options, nil
}

// Close ends the connections.
func (c *Client) Close() { c.redis.Close() }

// Ping reports whether Redis answers.
func (c *Client) Ping(ctx context.Context) error {
	return c.redis.Do(ctx, c.redis.B().Ping().Build()).Error()
}

// The keys of one index. The braces put them in one Cluster slot, and they
// hold no text of a user's, which could move it.
const (
	membersKey = iota
	orderKey
	scoresKey
)

func (c *Client) stem(k Key) string { return fmt.Sprintf("%s{%x.%d}:", c.prefix, k.Space, k.Table) }

func keysAt(stem string) []string {
	return []string{membersKey: stem + "members", orderKey: stem + "order", scoresKey: stem + "scores"}
}

// Remove deletes a table's index without stalling Redis.
func (c *Client) Remove(ctx context.Context, k Key) error {
	return c.redis.Do(ctx, c.redis.B().Unlink().Key(keysAt(c.stem(k))...).Build()).Error()
}
