package resp_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/metrics"
)

func counted(t *testing.T, command string) int {
	var text strings.Builder
	if err := metrics.Print(&text); err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`redis_commands_total\{command="` + command + `"\} (\S+)`).FindStringSubmatch(text.String()); found != nil {
		return int(must(strconv.ParseFloat(found[1], 64)))
	}
	return 0
}

func TestEachCommandOfAPipelineIsCounted(t *testing.T) {
	w, echo := newSite(t).connect(), []string{"ECHO", "x"}
	echoes, unknowns := counted(t, "echo"), counted(t, "unknown")
	w.send(encode(echo, echo, []string{"NONSENSE"}, echo))
	for range 4 {
		w.read()
	}
	if echoes, unknowns = counted(t, "echo")-echoes, counted(t, "unknown")-unknowns; echoes != 3 || unknowns != 1 {
		t.Errorf("counted %d echoes and %d unknown commands", echoes, unknowns)
	}
}
