package ranktree

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

var _ store.Sorted = (*Table)(nil)

// model is the table as a sorted slice.
type model struct {
	rows     []row.Row
	byMember map[string]row.Row
}

func (m *model) before(key []byte) int {
	i, _ := slices.BinarySearchFunc(m.rows, key, func(r row.Row, key []byte) int { return bytes.Compare(r.Key(), key) })
	return i
}

func (m *model) delete(member []byte) {
	if old := m.byMember[string(member)]; old != nil {
		i := m.before(old.Key())
		m.rows = slices.Delete(m.rows, i, i+1)
		delete(m.byMember, string(member))
	}
}

func (m *model) put(r row.Row) {
	m.delete(r.Member())
	m.rows = slices.Insert(m.rows, m.before(r.Key()), r)
	m.byMember[string(r.Member())] = r
}

func (m *model) scoresBefore(score []byte) int {
	distinct := 0
	for i, r := range m.rows {
		if bytes.Compare(r.Score(), score) >= 0 {
			break
		}
		if i == 0 || !bytes.Equal(r.Score(), m.rows[i-1].Score()) {
			distinct++
		}
	}
	return distinct
}

func intScore(n int) []byte {
	return append(binary.BigEndian.AppendUint64(make([]byte, 0, 9), ^(uint64(n)^1<<63)), 0x80)
}

func floatScore(n int) []byte {
	return append(binary.BigEndian.AppendUint64(make([]byte, 0, 9), ^(math.Float64bits(float64(n))^1<<63)), 0x80)
}

func stamp(step int) []byte {
	return binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(1_800_000_000e9+int64(step)*1500))
}

func memberID(id int) []byte { return fmt.Appendf(nil, "member:%012d", id) }

// shapes make the row that a member gets at a step of a test.
var shapes = map[string]func(rng *rand.Rand, id, step int) row.Row{
	"uniform": func(rng *rand.Rand, id, step int) row.Row {
		return row.Append(nil, intScore(rng.IntN(2e6)-1e6), stamp(step), memberID(id), nil)
	},
	"one score": func(_ *rand.Rand, id, step int) row.Row {
		return row.Append(nil, intScore(7), stamp(step), memberID(id), nil)
	},
	"tied floats": func(rng *rand.Rand, id, _ int) row.Row {
		return row.Append(nil, floatScore(rng.IntN(300)), nil, row.AppendReversed(nil, memberID(id)), nil)
	},
	"rising": func(_ *rand.Rand, id, step int) row.Row {
		return row.Append(nil, intScore(step), nil, memberID(id), nil)
	},
	"long prefixes": func(rng *rand.Rand, id, _ int) row.Row {
		score := append(bytes.Repeat([]byte{9}, 100), byte(rng.IntN(3)))
		return row.Append(nil, score, nil, fmt.Append(nil, strings.Repeat("x", 240), id), nil)
	},
	"extreme bytes": func(rng *rand.Rand, id, _ int) row.Row {
		var member []byte
		for id++; id > 0; id = (id - 1) / 2 {
			member = append(member, byte(-(id % 2)))
		}
		return row.Append(nil, []byte{byte(-rng.IntN(2))}, nil, member, nil)
	},
	"values": func(rng *rand.Rand, id, step int) row.Row {
		size := rng.IntN(60)
		if rng.IntN(1000) == 0 {
			size = row.MaxValueLen
		}
		return row.Append(nil, intScore(id%50+rng.IntN(2)), nil, memberID(id), bytes.Repeat([]byte{byte(step)}, size))
	},
}

// trial applies the same writes to a table and a model.
type trial struct {
	*testing.T
	rng   *rand.Rand
	table *Table
	model model
	forks []heldFork
}

type heldFork struct {
	*Fork
	want []row.Row
}

func TestTableMatchesSortedSlice(t *testing.T) {
	for name, shape := range shapes {
		for _, members := range []int{30, 70, 400, 9000} {
			t.Run(fmt.Sprint(name, "/", members), func(t *testing.T) {
				t.Parallel()
				tr := trial{T: t, rng: rand.New(rand.NewPCG(1, uint64(members))), table: New()}
				tr.model.byMember = map[string]row.Row{}
				step := 0
				for _, putPercent := range []int{95, 60, 3, 80} {
					for i := range 2*members + 500 {
						step++
						tr.write(shape(tr.rng, tr.rng.IntN(members), step), putPercent)
						if i%100 == 0 && putPercent > 50 {
							tr.putBatch(func() row.Row {
								step++
								return shape(tr.rng, tr.rng.IntN(members), step)
							})
						}
						if i%(members/4) == 0 {
							tr.audit()
						}
					}
				}
				for len(tr.model.rows) > 0 {
					tr.write(tr.model.rows[tr.rng.IntN(2)*(len(tr.model.rows)-1)], 0)
				}
				tr.audit()
			})
		}
	}
}

// putBatch repeats members and crowds leaves, so that rows move each other's places.
func (tr *trial) putBatch(draw func() row.Row) {
	rows := make([]row.Row, tr.rng.IntN(80))
	for i := range rows {
		if rows[i] = draw(); i > 0 && tr.rng.IntN(2) == 0 {
			r, earlier := rows[i], rows[tr.rng.IntN(i)]
			if rows[i] = row.Append(nil, earlier.Score(), r.Tie(), r.Member(), r.Value()); tr.rng.IntN(8) == 0 {
				rows[i] = row.Append(nil, r.Score(), r.Tie(), earlier.Member(), r.Value())
			}
		}
		tr.model.put(rows[i])
	}
	new(Writer).PutAll(tr.table, rows)
}

func (tr *trial) write(r row.Row, putPercent int) {
	if tr.rng.IntN(100) < putPercent {
		tr.table.Put(r)
		tr.model.put(r)
	} else {
		tr.table.Delete(r.Member())
		tr.model.delete(r.Member())
	}
	want, wantAt := tr.model.byMember[string(r.Member())], 0
	if want != nil {
		wantAt = tr.model.before(want.Key())
	}
	if got, at := tr.table.Position(r.Member()); !bytes.Equal(got, want) || at != wantAt {
		tr.Fatalf("Position(%q) = %x, %d; want %x, %d", r.Member(), got, at, want, wantAt)
	}
	key := tr.near(r.Key())
	if got, want := tr.table.Before(key), tr.model.before(key); got != want {
		tr.Fatalf("Before(%x) = %d, want %d", key, got, want)
	}
}

// near returns key cut short, made longer or with one byte changed.
func (tr *trial) near(key []byte) []byte {
	key = bytes.Clone(key)
	switch i := tr.rng.IntN(len(key)); tr.rng.IntN(4) {
	case 0:
		return key[:i]
	case 1:
		return append(key, 0)
	case 2:
		key[i] += byte(tr.rng.IntN(3) - 1)
	default:
		key[i] = byte(-tr.rng.IntN(2))
	}
	return key
}

// audit compares everything, and now and then forks, compacts or indexes the scores.
func (tr *trial) audit() {
	if err := tr.table.Check(atEachPause(func() {})); err != nil {
		tr.Fatal(err)
	}
	tr.compareRows(tr.table, tr.model.rows)
	var members [][]byte
	for i, r := range tr.model.rows {
		members = append(members, r.Member(), tr.near(r.Member()))
		if got, at := tr.table.Position(r.Member()); !bytes.Equal(got, r) || at != i {
			tr.Fatalf("Position(%q) = %x, %d; want %x, %d", r.Member(), got, at, r, i)
		}
	}
	var reader Reader
	reader.Reset(tr.table)
	reader.Warm(members, tr.rng.IntN(2) == 0)
	for _, member := range members {
		want, wantAt := tr.table.Position(member)
		if got, at := reader.Position(member); !bytes.Equal(got, want) || at != wantAt || !bytes.Equal(reader.Get(member), want) {
			tr.Fatalf("after Warm, Position(%q) = %x, %d; want %x, %d", member, got, at, want, wantAt)
		}
	}

	if len(tr.model.rows) > 0 && (tr.table.ScoresIndexed() || tr.rng.IntN(8) == 0) {
		score := tr.model.rows[tr.rng.IntN(len(tr.model.rows))].Score()
		for _, score := range [][]byte{score, tr.near(score)} {
			if got, want := tr.table.ScoresBefore(score), tr.model.scoresBefore(score); got != want {
				tr.Fatalf("ScoresBefore(%x) = %d, want %d", score, got, want)
			}
		}
	}

	tr.forks = slices.DeleteFunc(tr.forks, func(f heldFork) bool {
		tr.compareRows(f, f.want)
		release := tr.rng.IntN(2) == 0
		if release {
			f.Release()
		}
		return release
	})
	if tr.rng.IntN(3) == 0 {
		tr.forks = append(tr.forks, heldFork{tr.table.Fork(), slices.Clone(tr.model.rows)})
	}
	if tr.rng.IntN(12) == 0 {
		tr.table = tr.table.Compacted()
	}
}

type rowSource interface {
	Len() int
	AppendRows(dst []byte, from, to int) []byte
}

func (tr *trial) compareRows(got rowSource, want []row.Row) {
	if got.Len() != len(want) {
		tr.Fatalf("Len() = %d, want %d", got.Len(), len(want))
	}
	for from := 0; from < len(want); {
		to := min(from+tr.rng.IntN(300), len(want))
		if !bytes.Equal(got.AppendRows(nil, from, to), slices.Concat(want[from:to]...)) {
			tr.Fatalf("rows %d to %d differ", from, to)
		}
		from = to
	}
}
