package main

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"

	"github.com/laurel/laurel/internal/testserver"
)

// durableRedis syncs each write before it replies, as Laurel does.
var durableRedis = testserver.Standalone(testserver.Redis8, "--appendonly", "yes", "--appendfsync", "always", "--save", "")

var versionPattern = regexp.MustCompile(`(?:v=|Ver )(\d[\d.]*)`)

// describe returns a server's name and version.
func describe(name string, p *testserver.Process) string {
	output, _ := exec.Command(p.Command[0], "--version").Output()
	if match := versionPattern.FindSubmatch(output); match != nil {
		return name + " " + string(match[1])
	}
	return name
}

// fillSortedSet loads members, numbered from 0, into the sorted set that stands for the board.
func fillSortedSet(redis *testserver.RedisServer, members int, score func(member int) int64) error {
	const chunk = 10_000
	for from := 0; from < members; from += chunk {
		command := []any{"ZADD", boardID}
		for member := from; member < min(from+chunk, members); member++ {
			command = append(command, score(member), appendMember(nil, member))
		}
		if _, err := redis.Do(command...); err != nil {
			return err
		}
	}
	return nil
}

// contest is a workload and the ratio to the textbook service that Laurel aims for, if any.
type contest struct {
	workload
	target float64
}

// compare fills Laurel and a textbook service on redis with one population,
// and prints a table of how each does in each contest.
func (b *bench) compare(title string, laurel *service, redis *testserver.RedisServer, p *population, contests []contest) error {
	binary, err := b.build("bench/textbook")
	if err != nil {
		return err
	}
	textbook, err := startService(binary, "--redis", redis.Addr)
	if err != nil {
		return err
	}
	defer textbook.Close()
	textbook.backends = []*testserver.Process{redis.Process}
	if err := errors.Join(laurel.fill(p), fillSortedSet(redis, p.members, p.firstScore)); err != nil {
		return err
	}
	if err := wantAgreement(laurel, textbook, p); err != nil {
		return err
	}

	printHeading(fmt.Sprintf("%s: %v; %d connections; %s with `appendfsync always`", title, p, b.conns, describe("Redis", redis.Process)),
		"", "Laurel /s", "Textbook /s", "Ratio", "Laurel p99", "Textbook p99", "Target")
	return each(contests, func(c contest) error {
		if !b.only.MatchString(c.name) {
			return nil
		}
		outcomes, err := b.measure(c.workload, laurel, textbook)
		if err != nil {
			return err
		}
		ours, theirs := outcomes[0], outcomes[1]
		ratio := ours.rate() / theirs.rate()
		printRow(c.name, whole(ours.rate())+c.shortfall(ours), whole(theirs.rate())+c.shortfall(theirs),
			times(ratio), millis(ours.p99()), millis(theirs.p99()),
			verdict(fmt.Sprintf("%g×", c.target), c.target > 0 && p.members == million, ratio >= c.target))
		return nil
	})
}

// wantAgreement makes sure that the two services do the same job.
func wantAgreement(laurel, textbook *service, p *population) error {
	member := memberPath(p.members / 2)
	paths := []string{"/entries?limit=100", member}
	if p.shape != ties {
		paths = append(paths, member+"/around?radius=3")
	}
	return each(paths, func(path string) error {
		want, err := textbook.standing(path)
		if err != nil {
			return err
		}
		return laurel.wantStanding(path, want)
	})
}
