package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/demo"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/service"
)

// shutdownGrace is how long requests in flight may take to finish.
const shutdownGrace = 20 * time.Second

// serving is one run of the serve command.
type serving struct {
	config     server.Config
	boardsFile string
	boards     []boardSpec
	demo       bool
	logging    logging
}

func serveCommand() *cobra.Command {
	var s serving
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a server",
		Long:  "Run a server until it gets SIGINT or SIGTERM: on the embedded store, or with --redis and --mysql as one node of a cluster.",
		Example: "  laurel serve --demo\n  laurel serve --data /var/lib/laurel --http :7380 --boards boards.yaml\n" +
			"  LAUREL_ADMIN_KEY=... laurel serve --redis redis://cache:6379 --mysql 'laurel:password@tcp(db:3306)/laurel'",
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return s.run(cmd) },
	}
	flags := cmd.Flags()
	storeFlags(flags, &s.config)
	flags.StringVar(&s.config.HTTPAddr, "http", server.DefaultHTTPAddr, "the `ADDR` of the HTTP API")
	flags.StringVar(&s.config.RESPAddr, "resp", server.DefaultRESPAddr, "the `ADDR` of the Redis port, or off")
	doorFlags(flags, &s.config)
	flags.StringSliceVar(&s.config.ProfilePrefixes, "profile-prefix", nil, "`TEXT` to cut from a hash's key on the Redis port to leave a player's id; several are separated by commas")
	flags.StringVar(&s.config.AdminKey, "admin-key", "", "the admin `KEY`, best given as LAUREL_ADMIN_KEY (default: one that the first start stores in the data directory)")
	flags.DurationVar(&s.config.RequestTTL, "request-id-ttl", service.DefaultRequestTTL, "how long a request id is remembered")
	flags.IntVar(&s.config.MaxViewers, "max-viewers", limit.Viewers, "how many streams may be open at once")
	s.logging.addFlags(flags)
	kafkaFlags(flags, &s.config.Kafka)
	flags.StringVar(&s.boardsFile, "boards", "", "apply the boards of this `FILE` at the start")
	flags.BoolVar(&s.demo, "demo", false, "add sample boards with simulated play, in a temporary directory unless --data is given")
	return cmd
}

// storeFlags adds the flags that say where the data is.
func storeFlags(flags *pflag.FlagSet, config *server.Config) {
	flags.StringVar(&config.DataDir, "data", server.DefaultDataDir, "the data `DIR` of the embedded store")
	flags.StringVar(&config.RedisURL, "redis", "", "the `URL` of a cluster's Redis or Valkey, such as redis://host:6379")
	flags.StringVar(&config.MySQLDSN, "mysql", "", "the `DSN` of a cluster's MySQL or MariaDB, such as user:password@tcp(host:3306)/laurel")
	flags.StringVar(&config.KeyPrefix, "redis-prefix", "", "the `TEXT` that starts a cluster's keys in Redis (default \"laurel:\")")
}

func (s *serving) run(cmd *cobra.Command) (err error) {
	if s.config.Logger, err = s.logging.logger(cmd.ErrOrStderr()); err != nil {
		return err
	}
	if s.config.MaxViewers < 1 {
		return errors.New("--max-viewers must be at least 1")
	}
	if s.boardsFile != "" {
		if s.boards, err = readBoardFile(cmd, s.boardsFile); err != nil {
			return err
		}
		s.config.Prepare = s.apply
	}
	if s.demo && !cmd.Flags().Changed("data") {
		if s.config.DataDir, err = os.MkdirTemp("", "laurel-demo-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(s.config.DataDir)) }()
	}
	if s.config.RESPAddr == "off" {
		s.config.RESPAddr = ""
	}
	s.config.Version = version()

	server.LimitGarbage()
	running, err := server.Start(cmd.Context(), s.config)
	if err != nil {
		return err
	}
	if err = s.attend(cmd, running); cmd.Context().Err() != nil {
		err = nil // a signal is the way to stop
	}
	s.config.Logger.Info("stopping")
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	return errors.Join(err, running.Shutdown(grace))
}

// apply runs before any request is taken, so that none meets the rules that the file replaces.
func (s *serving) apply(ctx context.Context, self *client.Client) error {
	changes, err := applyBoards(ctx, self, s.boards, client.DefineOptions{})
	if errors.Is(err, client.ErrConflict) {
		return fmt.Errorf("%s: %w\nTo force a change, start without --boards and run `laurel apply --force`", s.boardsFile, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", s.boardsFile, err)
	}
	for _, change := range changes {
		s.config.Logger.Info("board "+change.Change, "id", change.Definition.ID)
	}
	return nil
}

// attend announces a running server, plays the demo on it, and returns when it is to stop.
func (s *serving) attend(cmd *cobra.Command, running *server.Server) error {
	ctx, log := cmd.Context(), s.config.Logger
	direct := &http.Client{Transport: running.Transport()}
	defer direct.CloseIdleConnections()
	self, err := client.New(running.URL(), running.AdminKey(), client.WithHTTPClient(direct))
	if err != nil {
		return err
	}
	if s.demo {
		if err := demo.Setup(ctx, self); err != nil {
			return err
		}
	}

	where := slog.String("data", s.config.DataDir)
	if s.config.Clustered() {
		where = slog.String("store", "cluster") // its addresses may hold passwords
	}
	log.Info("serving", "http", running.URL(), "resp", cmp.Or(running.RESPAddr(), "off"), where, "version", s.config.Version)
	if s.demo {
		fmt.Fprint(cmd.OutOrStdout(), demoGuide(running.URL(), running.AdminKey(), s.config))
		if err := demo.Play(ctx, self); err != nil {
			log.Warn("the simulated play has ended", "error", err)
		}
	}
	<-ctx.Done()
	return nil
}
