package service_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/store/teststore"
	"github.com/laurel/laurel/internal/testserver"
)

// hotRows stands in a workload for the number that each run chooses.
const hotRows = "$HOT"

func TestEveryStoreGivesTheSameAnswers(t *testing.T) {
	for seed := range testserver.Rounds(t) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			commands := newWorkload(uint64(seed))
			answers := make([]string, len(commands))
			reference := newWorld(t, teststore.Embedded)
			for i, command := range commands {
				answers[i], _ = reference.run(strings.ReplaceAll(command, hotRows, "0"))
			}
			all := strings.Join(answers, "\n")
			for _, word := range []string{"applied", "unchanged", "duplicate", "dropped", "conflict", "not_ranked"} {
				if !strings.Contains(all, word) {
					t.Errorf("the workload is too tame: no answer is %s", word)
				}
			}

			for _, kind := range []teststore.Kind{teststore.Cluster, teststore.Sharded} {
				for _, hot := range []string{"0", "6"} {
					t.Run(kind.Name+",hot="+hot, func(t *testing.T) {
						t.Parallel()
						w := newWorld(t, kind)
						for i, command := range commands {
							if got, _ := w.run(strings.ReplaceAll(command, hotRows, hot)); got != answers[i] {
								t.Fatalf("command %d: %.200s\n     got: %.500s\nembedded: %.500s", i, command, got, answers[i])
							}
						}
					})
				}
			}
		})
	}
}

// workload draws script commands for one board after another.
type workload struct {
	*rand.Rand
	commands []string

	board, operator, ties, partitions string
	// timing holds the definition's keys about time.
	timing        string
	keep, members int
}

func newWorkload(seed uint64) []string {
	w := &workload{Rand: rand.New(rand.NewPCG(seed, 3))}
	for i := range 9 {
		w.board, w.members, w.keep = fmt.Sprint("board", i), 40, 0
		w.operator = []string{"set", "best", "add"}[i/3]
		w.partitions = []string{"none", "independent", "exclusive"}[i%3]
		w.ties = []string{"first", "last", "id_asc", "id_desc"}[(i+int(seed))%4]
		daily, rolling := `"period":{"every":"day"},`, `"window":{"length":"24h","step":"6h"},`
		w.timing = map[int]string{1: daily, 3: daily, 5: rolling, 7: rolling, 8: daily}[i]
		if w.operator == "best" && w.partitions != "exclusive" {
			w.keep = 12
		}
		if i == 6 {
			w.members = 2500 // enough for a cold tier of several counted ranges
		}
		for turn := range 3 {
			w.define([]string{"ordinal", "competition", "dense"}[(i/3+i+turn)%3])
			w.batch(w.members)
			for range 12 {
				w.write()
				w.read()
			}
		}
		w.add("export %s", w.board)
		if w.IntN(3) == 0 {
			w.add("%s", w.pick("restart", "wait 25h", "delete "+w.board))
		}
	}
	for i := range 9 {
		w.add("export board%d show=at", i)
	}
	return w.commands
}

func (w *workload) add(format string, args ...any) {
	w.commands = append(w.commands, fmt.Sprintf(format, args...))
}

func (w *workload) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *workload) define(ranking string) {
	w.add(`define %s {%s"fields":[{"name":"p"},{"name":"s","order":"asc"}],"operator":%q,"ties":%q,"partitions":%q,"keep":%d,"ranking":%q,"hot":%s}`,
		w.board, w.timing, w.operator, w.ties, w.partitions, w.keep, ranking, hotRows)
}

func (w *workload) table() string {
	if w.partitions == "none" {
		return w.board
	}
	return w.board + " partition=" + w.pick("eu", "EU", "{eu}")
}

// member has endings that a collation or a Redis key would mistake.
func (w *workload) member() string {
	return fmt.Sprintf("%q", fmt.Sprint(w.IntN(w.members/5), w.pick("m", "M", "m ", "{m}", "玩家")))
}

func (w *workload) points() int { return w.IntN(9) - 3 }

func (w *workload) entry() string {
	return fmt.Sprintf("%s p:%d,s:%d", w.member(), w.points(), w.IntN(2))
}

func repeat(n int, draw func() string) string {
	words := make([]string, n)
	for i := range words {
		words[i] = draw()
	}
	return strings.Join(words, " ")
}

func (w *workload) batch(n int) {
	w.add("batch %s %s %s", w.table(), repeat(n, w.entry), w.pick("", "id=a", "id=b"))
}

func (w *workload) write() {
	switch n := w.IntN(40); {
	case n == 0 && w.partitions != "none":
		w.add("wipe %s", w.table())
	case n < 3 && w.timing != "":
		w.add("%s", w.pick("wait 13h", "wait 13h", fmt.Sprint("snapshot ", w.board, " id=s", len(w.commands))))
	case n < 6:
		w.batch(15)
	case n < 13:
		w.add("remove %s %s", w.table(), w.member())
	case n < 18:
		again := fmt.Sprintf("submit %s %s %s", w.table(), w.entry(), w.pick("id=a", "id=c", "ephemeral_id=a"))
		w.commands = append(w.commands, again, again)
	default:
		dated := fmt.Sprintf("at=2027-01-02T11:0%d:00Z", w.IntN(3))
		w.add("submit %s %s %s", w.table(), w.entry(), w.pick("", "", dated, fmt.Sprintf(`{"n":%d}`, n)))
	}
}

func (w *workload) read() {
	table, low := w.table(), w.points()
	bounds := w.pick("", fmt.Sprint("min=", low), fmt.Sprint("max=", low), fmt.Sprint("min=", low, " max=", low+2))
	if w.timing != "" {
		table += w.pick("", " show=movement", " period=previous")
	}
	switch w.IntN(7) {
	case 0:
		w.add("top %s limit=%d offset=%d", table, 1+w.IntN(9), w.IntN(1+w.IntN(w.members)))
	case 1:
		for _, cursor := range []string{"", "cursor=next", "cursor=next", "cursor=prev"} {
			w.add("top %s limit=4 %s %s", table, bounds, cursor)
		}
	case 2:
		w.add("member %s %s show=%s", w.pick(table, w.board), w.member(), w.pick("at", "partition", "percent"))
	case 3:
		w.add("around %s %s radius=%d", table, w.member(), w.IntN(5))
	case 4:
		w.add("lookup %s %s", table, repeat(8, w.member))
	case 5:
		w.add("count %s %s", table, bounds)
		w.add("partitions %s", w.board)
	case 6:
		w.add("whatif %s %d %d", table, low, w.IntN(2))
	}
}
