package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// printTimes prints the median and range of a timing's rounds, and holds the median to a target.
func printTimes(name string, p *population, rounds []time.Duration, target time.Duration) {
	slices.Sort(rounds)
	median := rounds[len(rounds)/2]
	printRow(fmt.Sprintf("%s: %v", name, p), seconds(median), seconds(rounds[0]), seconds(rounds[len(rounds)-1]),
		verdict(fmt.Sprintf("under %g s", target.Seconds()), p.members == million, median < target))
}

func printTimesHeading(title string) {
	printHeading(title, "", "Median", "Fastest", "Slowest", "Target")
}

func importSuite(b *bench, sizes []int) error {
	printTimesHeading("`laurel import` into an empty board, from start to exit")
	return each(b.populations(sizes, uniform), func(p *population) error {
		file, csv := filepath.Join(b.dir, "scores.csv"), []byte("member,score\n")
		for member := range p.members {
			csv = append(strconv.AppendInt(append(appendMember(csv, member), ','), p.firstScore(member), 10), '\n')
		}
		if err := os.WriteFile(file, csv, 0o600); err != nil {
			return err
		}

		rounds := make([]time.Duration, b.rounds)
		for i := range rounds {
			err := b.withEmbedded("{}", func(laurel *service) error {
				start := time.Now()
				if err := runCommand(exec.Command(b.laurel, "import", boardID, file, "--url", "http://"+laurel.Addr, "--key="+adminKey)); err != nil {
					return err
				}
				rounds[i] = time.Since(start)
				return laurel.wantTotal("", p.members)
			})
			if err != nil {
				return err
			}
		}
		printTimes("CSV", p, rounds, 2*time.Second)
		return nil
	})
}

// restartSuite ends the server right after a burst of writes. The bursts differ
// in length, so that a kill finds the journal at different stages.
func restartSuite(b *bench, sizes []int) error {
	printTimesHeading("Restart, from the process's start to its first answer")
	return each(b.populations(sizes, uniform), func(p *population) error {
		return b.withEmbedded("{}", func(laurel *service) error {
			if err := laurel.fill(p); err != nil {
				return err
			}
			for _, way := range []struct {
				name string
				end  func()
			}{{"After kill -9", laurel.Kill}, {"After a clean stop", laurel.Stop}} {
				rounds := make([]time.Duration, b.rounds)
				for i := range rounds {
					burst := batches(1+p.members*(i+1)/b.rounds, batchRows, p.appendNext)
					if _, err := burst.run(context.Background(), laurel.Addr); err != nil {
						return err
					}
					var err error
					if rounds[i], err = timeRestart(laurel, way.end); err != nil {
						return err
					}
				}
				printTimes(way.name, p, rounds, 500*time.Millisecond)
			}
			return nil
		})
	})
}

func timeRestart(laurel *service, end func()) (time.Duration, error) {
	path := memberPath(0) + "/around"
	before, err := laurel.standing(path)
	if err != nil {
		return 0, err
	}
	end()
	start := time.Now()
	if err := laurel.Start(); err != nil {
		return 0, err
	}
	err = laurel.wantStanding(path, before)
	return time.Since(start), err
}
