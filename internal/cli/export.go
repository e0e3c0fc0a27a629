package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/scorefile"
)

func exportCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export BOARD [FILE]",
		Short: "Write a board's entries as CSV or JSON Lines",
		Long: "Write a board's entries as of one moment, in rank order, to FILE or standard output.\n" +
			"`laurel import` reads them back to the same order.",
		Example:           "  laurel export arena arena.csv\n  laurel export arena --format jsonl | jq .member",
		Args:              arguments(1, 2),
		ValidArgsFunction: r.completeBoard,
	}
	partition := cmd.Flags().String("partition", "", "export only the partition with this `ID`")
	locate := momentFlags(cmd)
	format := cmd.Flags().String("format", "", "the `FORMAT`: csv or jsonl (default: jsonl if FILE ends in .jsonl or .ndjson, else csv)")
	return r.command(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		path := "-"
		if len(args) == 2 {
			path = args[1]
		}
		chosen, err := exportFormat(*format, path)
		if err != nil {
			return err
		}
		board := locate(c, args[0]).Partition(*partition)
		definition, err := board.Definition(cmd.Context())
		if err != nil {
			return err
		}
		write := func(w io.Writer) error { return scorefile.WriteCSV(w, definition, board.Export(cmd.Context())) }
		if chosen == "jsonl" {
			write = func(w io.Writer) error { return scorefile.WriteJSONLines(w, board.Export(cmd.Context())) }
		}
		if path == "-" {
			return write(cmd.OutOrStdout())
		}
		return writeWhole(path, write)
	})
}

func exportFormat(flag, path string) (string, error) {
	if flag == "csv" || flag == "jsonl" {
		return flag, nil
	} else if flag != "" {
		return "", fmt.Errorf("--format is %q: use csv or jsonl", flag)
	}
	switch ext := strings.ToLower(filepath.Ext(path)); ext {
	case ".jsonl", ".ndjson":
		return "jsonl", nil
	case ".json", ".tsv", ".xls", ".xlsx", ".gz", ".zip":
		return "", fmt.Errorf("an export is not a %s file: end its name in .csv or .jsonl, or give --format", ext)
	}
	return "csv", nil
}
