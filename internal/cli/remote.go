package cli

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/server"
)

// remote is the server that a command talks to, as its flags name it.
type remote struct {
	getenv   func(string) string
	url      string
	key      string
	dataDir  string
	caFile   string
	retryFor time.Duration
	// keySource says where the key in use came from, or is empty if there is none.
	keySource string
}

// command gives cmd the flags that name a server, and runs it with a client of that server.
func (r *remote) command(cmd *cobra.Command, run func(cmd *cobra.Command, c *client.Client, args []string) error) *cobra.Command {
	flags := cmd.Flags()
	flags.StringVar(&r.url, "url", client.DefaultURL, "the server's `URL`")
	flags.StringVar(&r.key, "key", "", "the `KEY` to send (default: the admin key, for a server on this machine)")
	flags.StringVar(&r.dataDir, "data", server.DefaultDataDir, "the server's data `DIR`, where its admin key is found")
	flags.StringVar(&r.caFile, "ca", "", "trust the PEM certificates in this `FILE` to vouch for the server")
	flags.DurationVar(&r.retryFor, "retry-for", 2*time.Second, "how long to keep trying a server that is down or busy")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := r.connect()
		if err != nil {
			return err
		}
		return run(cmd, c, args)
	}
	return cmd
}

func (r *remote) connect() (*client.Client, error) {
	key, err := r.findKey()
	if err != nil {
		return nil, err
	}
	options := []client.Option{client.WithRetryFor(r.retryFor)}
	if r.caFile != "" {
		roots, err := readAuthorities(r.caFile)
		if err != nil {
			return nil, err
		}
		options = append(options, client.WithRootCAs(roots))
	}
	return client.New(r.url, key, options...)
}

func (r *remote) findKey() (string, error) {
	if r.key != "" {
		r.keySource = "--key or LAUREL_KEY"
		return strings.TrimSpace(r.key), nil
	}
	// This machine's admin key is not for other machines' eyes.
	if !isLoopback(r.url) {
		return "", nil
	}
	if key := r.getenv("LAUREL_ADMIN_KEY"); key != "" {
		r.keySource = "LAUREL_ADMIN_KEY"
		return strings.TrimSpace(key), nil
	}
	key, err := server.ReadAdminKey(r.dataDir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("%w (or give the key with --key)", err)
	}
	r.keySource = filepath.Join(r.dataDir, server.AdminKeyFile)
	return key, nil
}

func isLoopback(serverURL string) bool {
	u, err := url.Parse(serverURL)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

// explain adds the remedy to errors that come from naming the wrong server or key.
func (r *remote) explain(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		if op, ok := errors.AsType[*net.OpError](failed); ok && op.Op == "dial" {
			return fmt.Errorf("no server answers at %s (%w): start one with `laurel serve`, or name another with --url", r.url, op.Err)
		}
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("%w: give the certificate of its authority with --ca", err)
	}
	switch {
	case errors.Is(err, client.ErrNoBoard):
		return fmt.Errorf("%w (`laurel boards` lists the boards, and `laurel apply` creates them)", err)
	case !errors.Is(err, client.ErrUnauthenticated):
		return err
	case r.keySource != "":
		return fmt.Errorf("the server at %s does not accept the key from %s: give its key with --key, or its data directory with --data", r.url, r.keySource)
	case isLoopback(r.url):
		return fmt.Errorf("this needs a key, and %s has no %s: give the key with --key, or the server's data directory with --data", r.dataDir, server.AdminKeyFile)
	default:
		return fmt.Errorf("the server at %s needs a key: give it with --key or LAUREL_KEY", r.url)
	}
}

// completeBoard offers the server's boards for a command's first argument.
func (r *remote) completeBoard(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	// Completion runs no hooks, and must not keep the shell waiting.
	if flagsFromEnv(cmd.Flags(), r.getenv) != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	r.retryFor = 0
	ctx, cancel := context.WithTimeout(cmd.Context(), 2*time.Second)
	defer cancel()
	c, err := r.connect()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var ids []cobra.Completion
	for board, err := range c.Boards(ctx) {
		if err == nil && strings.HasPrefix(board.ID, prefix) && printable(board.ID) == board.ID {
			ids = append(ids, cobra.CompletionWithDesc(board.ID, printable(board.Title)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
