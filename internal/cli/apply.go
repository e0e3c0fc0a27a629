package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func applyCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Create or update the boards of a YAML or JSON file",
		Long: "Create or update the boards of a YAML or JSON file; - is standard input.\n" +
			"Every board is checked before any is changed. Boards that the file leaves out stay as they are.",
		Example: "  laurel apply examples/boards.yaml\n  echo 'boards: [{id: arena, operator: best}]' | laurel apply -",
		Args:    arguments(1, 1),
	}
	var options client.DefineOptions
	cmd.Flags().BoolVar(&options.Force, "force", false, "allow changes that drop data or alter what a submission means")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show what would change, and change nothing")
	asJSON := jsonFlag(cmd)
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		boards, err := readBoardFile(cmd, args[0])
		if err != nil {
			return err
		}
		changes, err := applyBoards(cmd.Context(), c, boards, options)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), map[string]any{"boards": changes, "dry_run": options.DryRun})
		}
		var rows [][]string
		for _, change := range changes {
			if options.DryRun {
				change.Change = "would be " + change.Change
			}
			rows = append(rows, []string{change.Definition.ID, change.Change})
		}
		return printTable(cmd.OutOrStdout(), []column{{title: "board"}, {title: "change"}}, rows)
	})
}

type boardChange struct {
	Change     string            `json:"change"` // created, updated or unchanged
	Definition client.Definition `json:"definition"`
}

// applyBoards defines the boards, once a dry run has passed for all of them.
func applyBoards(ctx context.Context, c *client.Client, boards []boardSpec, options client.DefineOptions) ([]boardChange, error) {
	changes := make([]boardChange, len(boards))
	var refusals []error
	for i, spec := range boards {
		var err error
		changes[i], err = planChange(ctx, c.Board(spec.id), spec, options.Force)
		if errors.Is(err, client.ErrInvalid) || errors.Is(err, client.ErrConflict) || errors.Is(err, client.ErrTooLarge) {
			refusals = append(refusals, fmt.Errorf("board %q: %w", spec.id, err))
		} else if err != nil {
			return nil, err
		}
	}
	if len(refusals) > 0 {
		return nil, fmt.Errorf("no board was changed\n%w", errors.Join(refusals...))
	}
	if options.DryRun {
		return changes, nil
	}
	for i, spec := range boards {
		if _, err := c.Board(spec.id).DefineJSON(ctx, spec.definition, options); err != nil {
			return nil, fmt.Errorf("stopped at board %q, after applying the %d before it: %w", spec.id, i, err)
		}
	}
	return changes, nil
}

func planChange(ctx context.Context, board client.Board, spec boardSpec, force bool) (boardChange, error) {
	planned, err := board.DefineJSON(ctx, spec.definition, client.DefineOptions{Force: force, DryRun: true})
	if err != nil || planned.Created {
		return boardChange{"created", planned.Definition}, err
	}
	present, err := board.Definition(ctx)
	if reflect.DeepEqual(present, planned.Definition) {
		return boardChange{"unchanged", present}, err
	}
	return boardChange{"updated", planned.Definition}, err
}
