package cli

import (
	"context"
	"strings"
	"testing"
)

// interrupter is a person who presses Ctrl-C as soon as something is printed.
type interrupter struct {
	strings.Builder
	interrupt context.CancelFunc
}

func (i *interrupter) Write(p []byte) (int, error) {
	i.interrupt()
	return i.Builder.Write(p)
}

func TestTopWatch(t *testing.T) {
	s := newShell(t)
	s.apply("{id: b}")
	for _, score := range []string{"ann 1", "bo 2", "cy 3"} {
		s.ok(strings.Fields("submit b " + score)...)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	out, system := &interrupter{interrupt: cancel}, s.system(nil, new(strings.Builder))
	system.Out = out
	status := Run(ctx, strings.Fields("top b --watch -n 1 --member ann"), system)
	if got := strings.Join(strings.Fields(out.String()), " "); status != 0 || got != "RANK MEMBER SCORE 1 cy 3 3 ann 1 1 of 3 entries" {
		t.Errorf("status %d after %q", status, got)
	}
	s.fails("--offset", "top", "b", "--watch", "--offset", "1")
	s.fails("--watch", "top", "b", "--member", "ann")
	s.fails("nothing", "top", "nothing", "--watch")
}

func TestLogFlags(t *testing.T) {
	var out strings.Builder
	log, err := (&logging{format: "json", level: "warn"}).logger(&out)
	if err != nil {
		t.Fatal(err)
	}
	log.Info("quiet")
	log.Warn("loud")
	if got := out.String(); strings.Contains(got, "quiet") || !strings.Contains(got, `"level":"WARN","msg":"loud"`) {
		t.Errorf("the log is %s", got)
	}
	s := shell{t: t}
	s.fails("text or json", "serve", "--log-format", "xml")
	s.fails("debug, info", "serve", "--log-level", "loud")
}
