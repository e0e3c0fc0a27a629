package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
)

func applyCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Create or update the boards of a YAML or JSON file",
		Long: "Create or update the boards of a YAML or JSON file; - is standard input.\n" +
			"The boards change together or not at all. Boards that the file leaves out stay as they are.",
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

func applyBoards(ctx context.Context, c *client.Client, boards []boardSpec, options client.DefineOptions) ([]client.BoardChange, error) {
	definitions := make([]json.RawMessage, len(boards))
	for i, spec := range boards {
		definitions[i] = spec.definition
	}
	changes, err := c.Apply(ctx, definitions, options)
	var refusals []error
	for i, change := range changes {
		if change.Error != nil {
			refusals = append(refusals, fmt.Errorf("board %q: %w", boards[i].id, change.Error))
		}
	}
	if len(refusals) > 0 {
		return nil, fmt.Errorf("no board was changed\n%w", errors.Join(refusals...))
	}
	return changes, err
}
