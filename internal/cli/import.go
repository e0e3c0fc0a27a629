package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/importer"
	"github.com/laurel/laurel/internal/scorefile"
)

// importJob is one `laurel import`, as its flags describe it.
type importJob struct {
	options  importer.Options
	file     scorefile.Options
	mappings []string
	redisURL string
	zset     string
	asJSON   *bool
}

func importCommand(r *remote) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import BOARD [FILE]",
		Short: "Load scores from CSV, TSV, JSON Lines or a Redis sorted set",
		Long: "Load scores from CSV, TSV or JSON Lines (- is standard input), or adopt a Redis sorted set.\n\n" +
			"Columns fill the targets of the same name: member, each field of the board, at, partition, id and meta.\n" +
			"Every row is checked before any is sent. An import that was interrupted finishes when it is run again,\n" +
			"and counts no row twice.",
		Example: "  laurel import arena scores.csv\n" +
			"  laurel import league results.csv --map member=team --map partition=season\n" +
			"  laurel import arena --from-redis redis://localhost:6379 --zset arena",
		Args:              arguments(1, 2),
		ValidArgsFunction: r.completeBoard,
	}
	job := &importJob{asJSON: jsonFlag(cmd)}
	flags := cmd.Flags()
	flags.StringArrayVar(&job.mappings, "map", nil, "fill a target from another column, as `TARGET=COLUMN`, or from none, as TARGET=; may be repeated")
	flags.StringVar(&job.options.Partition, "partition", "", "the `ID` of the partition that takes every row")
	flags.BoolVar(&job.options.SkipBad, "skip-bad", false, "import the good rows and list the bad ones")
	flags.BoolVar(&job.options.Again, "again", false, "apply rows anew that were imported before")
	flags.StringVar(&job.file.Encoding, "encoding", "", "the `NAME` of the encoding of a file without a byte-order mark, such as gbk (default utf-8)")
	flags.StringVar(&job.file.DecimalMark, "decimal-mark", "", "the `MARK` before decimals, point or comma, where a column leaves 1,234 in doubt")
	flags.StringVar(&job.file.DateOrder, "date-order", "", "the `ORDER` of dates, dmy, mdy or ymd, where a column leaves 01/02/2024 in doubt")
	flags.StringVar(&job.file.Timezone, "timezone", "", "the `ZONE` of times that have no offset, such as Asia/Shanghai (default UTC)")
	flags.StringVar(&job.file.RepeatedHour, "repeated-hour", "", "`WHICH` is meant, first or second, of a time that the zone's clocks showed twice")
	flags.StringVar(&job.redisURL, "from-redis", "", "the `URL` of the Redis that holds the sorted set")
	flags.StringVar(&job.zset, "zset", "", "the `KEY` of the sorted set")
	return r.command(cmd, job.run)
}

func (job *importJob) run(cmd *cobra.Command, c *client.Client, args []string) error {
	if fromFile := len(args) == 2; fromFile == (job.redisURL != "") || fromFile == (job.zset != "") {
		return errors.New("name one source: a FILE, - for standard input, or --from-redis URL with --zset KEY")
	}
	report := newImportReport(cmd.ErrOrStderr())
	defer report.close()
	job.options.Progress, job.options.Skipped = report.progress, report.skipped
	im, err := importer.New(cmd.Context(), c.Board(args[0]), job.options)
	if err != nil {
		return err
	}

	var summary importer.Summary
	if len(args) == 2 {
		summary, err = job.importFile(cmd, im, args[1], report)
	} else {
		summary, err = im.Adopt(cmd.Context(), job.redisURL, job.zset, report.remark)
	}
	report.close()
	if stopped, ok := errors.AsType[*importer.Stopped](err); ok {
		report.stopped(stopped)
	}
	if err != nil {
		return err
	}
	if summary.Skipped > 0 && !summary.AlreadyDone && im.Adds() {
		report.remark("This board adds: put mended rows in a file of their own, or the others would count twice.")
	}
	if *job.asJSON {
		return printJSON(cmd.OutOrStdout(), summary)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), describeImport(summary, args[0]))
	return err
}

func (job *importJob) importFile(cmd *cobra.Command, im *importer.Importer, path string, report *importReport) (summary importer.Summary, err error) {
	job.file.Fields = im.Fields()
	if job.file.Map, err = parseMappings(job.mappings); err != nil {
		return summary, err
	}
	file, err := openRereadable(cmd.Context(), path, cmd.InOrStdin())
	if err != nil {
		return summary, err
	}
	defer file.Close()
	reader, err := scorefile.Open(file, job.file)
	if err != nil {
		return summary, err
	}
	summary, err = im.Run(cmd.Context(), reader)
	for _, remark := range reader.Remarks() {
		report.remark(remark)
	}
	return summary, err
}

func parseMappings(mappings []string) (map[string]string, error) {
	columns := map[string]string{}
	for _, mapping := range mappings {
		target, column, ok := strings.Cut(mapping, "=")
		if !ok {
			return nil, fmt.Errorf("--map %s has no equals sign: write TARGET=COLUMN, such as member=player", mapping)
		}
		if _, twice := columns[target]; twice {
			return nil, fmt.Errorf("--map names the target %q twice: give it one column", target)
		}
		columns[target] = column
	}
	return columns, nil
}

type rereadable interface {
	io.ReaderAt
	io.Closer
}

// openRereadable opens a file, or copies a stream into one.
func openRereadable(ctx context.Context, path string, stream io.Reader) (rereadable, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		info, err := file.Stat()
		if err == nil && info.Mode().IsRegular() {
			return file, nil
		}
		defer file.Close()
		if err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s is a directory: name a file in it", path)
		}
		stream = file
	}
	temp, err := importer.NewTempFile()
	if err != nil {
		return nil, err
	}
	copied := make(chan error, 1)
	go func() { // a read of a terminal or a pipe cannot be cancelled
		_, err := io.Copy(temp, stream)
		copied <- err
	}()
	select {
	case err = <-copied:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, temp.Close())
	}
	return temp, nil
}
