// Package cli is the laurel command. Apart from serve, its commands reach a
// server through the public client.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// System is what a command may use of its process.
type System struct {
	In       io.Reader
	Out, Err io.Writer
	Getenv   func(string) string
}

// Run runs one command line and returns the exit status.
func Run(ctx context.Context, args []string, system System) int {
	r := &remote{getenv: system.Getenv}
	root := &cobra.Command{
		Use:           "laurel",
		Short:         "A real-time leaderboard server with exact ranks",
		Long:          "Laurel is a real-time leaderboard server with exact ranks.\n\nEvery flag can also be set in the environment: --admin-key as LAUREL_ADMIN_KEY, and so on.",
		Example:       "  laurel serve --demo",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			return flagsFromEnv(cmd.Flags(), system.Getenv)
		},
	}
	root.AddCommand(commands(r)...)
	root.SetArgs(allowNegatives(root, args))
	root.SetIn(system.In)
	root.SetOut(system.Out)
	root.SetErr(system.Err)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see `%s --help`", err, cmd.CommandPath())
	})

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(system.Err, "laurel:", printableLines(r.explain(err).Error()))
	return 1
}

// flagsFromEnv gives each flag that the command line left out its value from LAUREL_<FLAG>.
func flagsFromEnv(flags *pflag.FlagSet, getenv func(string) string) error {
	var errs []error
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "LAUREL_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := getenv(name); value != "" && !flag.Changed {
			if err := flags.Set(flag.Name, value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name, err))
			}
		}
	})
	return errors.Join(errs...)
}

// arguments accepts between least and most arguments, and otherwise shows the command's form.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("wrong number of arguments: write `%s`", cmd.UseLine())
		}
		return nil
	}
}
