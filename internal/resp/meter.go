package resp

import (
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/pace"
)

var unknownCommands = metrics.NewCommand("unknown", metrics.Other)

func meterOf(cmd *command) *metrics.Command {
	traffic := map[access]metrics.Traffic{reading: metrics.Read, writing: metrics.Write}
	return metrics.NewCommand(cmd.name, traffic[cmd.access])
}

// record measures a batch. A pipeline mostly repeats one command, and each such run is counted at once.
func record(calls []call, start metrics.Instant) {
	if len(calls) == 0 {
		return
	}
	pace.Request()
	metrics.BatchRan(start)
	first := 0
	for i, next := range calls {
		if i+1 < len(calls) && calls[i+1].cmd == next.cmd {
			continue
		}
		meter := unknownCommands
		if next.cmd != nil {
			meter = next.cmd.meter
		}
		meter.Received(i + 1 - first)
		first = i + 1
	}
}
