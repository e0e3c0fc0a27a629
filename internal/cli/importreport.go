package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/laurel/laurel/internal/importer"
)

// importReport tells how an import is going. It draws a bar only on a terminal.
type importReport struct {
	out      io.Writer
	terminal bool
	stage    importer.Stage
	bar      *progressbar.ProgressBar
}

func newImportReport(out io.Writer) *importReport {
	file, ok := out.(*os.File)
	return &importReport{out: out, terminal: ok && term.IsTerminal(int(file.Fd()))}
}

// A bar that cannot be drawn is no reason to stop an import, so its errors are dropped.
func (r *importReport) progress(stage importer.Stage, rows, total int) {
	if !r.terminal {
		return
	}
	if r.bar == nil || stage != r.stage {
		r.close()
		r.stage, r.bar = stage, progressbar.NewOptions(total,
			progressbar.OptionSetWriter(r.out), progressbar.OptionSetDescription(string(stage)),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	}
	_ = r.bar.Set(rows)
}

func (r *importReport) close() {
	if r.bar != nil {
		_ = r.bar.Finish()
		r.bar = nil
	}
}

func (r *importReport) remark(text string) {
	r.close()
	fmt.Fprintln(r.out, printable(text))
}

func (r *importReport) skipped(err error) { r.remark("skipped " + err.Error()) }

func (r *importReport) stopped(s *importer.Stopped) {
	r.remark(fmt.Sprintf("The import stopped with %d of %s confirmed. Run it again on the same rows to finish it: none will count twice.",
		s.Sent, count(s.Total, "row", "rows")))
}

func describeImport(s importer.Summary, board string) string {
	board = printable(board)
	if s.AlreadyDone {
		return fmt.Sprintf("Already imported into %s (%s), so nothing was sent. --again applies the rows anew.", board, count(s.Earlier, "row", "rows"))
	}
	text := fmt.Sprintf("Imported %s into %s", count(s.Applied+s.Unchanged+s.Duplicate+s.Dropped+s.Held, "row", "rows"), board)
	if s.Earlier > 0 {
		text += fmt.Sprintf(", after %d in an earlier run", s.Earlier)
	}
	outcomes := []string{fmt.Sprintf("%d applied", s.Applied)}
	for _, outcome := range []struct {
		rows int
		name string
	}{{s.Unchanged, "unchanged"}, {s.Duplicate, "duplicate"}, {s.Dropped, "dropped"}, {s.Held, "held for review"}} {
		if outcome.rows > 0 {
			outcomes = append(outcomes, fmt.Sprintf("%d %s", outcome.rows, outcome.name))
		}
	}
	if text += ": " + strings.Join(outcomes, ", ") + "."; s.Skipped > 0 {
		text += fmt.Sprintf(" Skipped %s.", count(s.Skipped, "bad row", "bad rows"))
	}
	return text
}
