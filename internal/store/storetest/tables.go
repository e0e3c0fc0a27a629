package storetest

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

// fillSix writes a, b, c, d, e, f in that order, where b, c and d share a score.
func fillSix(s *script, ref store.TableRef) {
	s.put(ref, entry("e", 30, ""), entry("c", 20, "meta"), entry("a", 10, ""),
		entry("f", 40, "x"), entry("d", 20, ""), entry("b", 20, ""))
}

// crowd makes n rows, among which each score comes up about ties times.
func crowd(n, ties int) []row.Row {
	rows := make([]row.Row, n)
	for i := range rows {
		rows[i] = entry(player(i), uint64(i*7919%n/ties), "")
	}
	return rows
}

func testEmpty(f *fixture) {
	ref := f.table(1, "", "")
	look := func(s *script) {
		s.survey(ref, "a")
		s.before(ref, number(5))
		s.value(store.Boards.Key().Text("a"))
		s.value(store.Imports.Key().Text("a"))
		s.scanSpace(store.Boards)
		s.scanSpace(store.Imports)
	}
	f.view(look)
	f.update(look)
	f.update(func(s *script) {
		s.remove(ref, "a")
		s.tx.Edit(ref).Clear()
		s.tx.DropBoard(2)
		s.unset(store.Imports.Key().Text("a"))
	})
	f.viewAcrossReopen(look)
}

// testRanks spells its answers out, and so also holds the model to the seam.
func testRanks(f *fixture) {
	ref := dense(f.table(1, "", ""))
	f.update(func(s *script) { fillSix(s, ref) })
	for by, want := range map[store.Counting][]int{
		store.EarlierRows:  {0, 1, 2, 3, 4, 5},
		store.BetterRows:   {0, 1, 1, 1, 4, 5},
		store.BetterScores: {0, 1, 1, 1, 2, 3},
	} {
		got := make([]int, 6)
		f.must(f.store.View(f.ctx, func(r store.Reader) error {
			for i := range got {
				_, got[i] = r.Table(ref).Find([]byte{'a' + byte(i)}, by)
			}
			return nil
		}))
		if !slices.Equal(got, want) {
			f.Errorf("counting %d: got %v ahead, want %v", by, got, want)
		}
	}
	for _, gone := range []string{"c", "b", "d", "a"} {
		f.update(func(s *script) { s.remove(ref, gone) })
		f.view(func(s *script) {
			s.survey(ref, "a", "b", "c", "d", "e", "f")
			for score := uint64(5); score <= 45; score += 5 {
				s.before(ref, number(score))
				s.scoresBefore(ref, number(score))
			}
		})
	}
}

// testSpans reads every form of span from a small table.
func testSpans(f *fixture) {
	ref := dense(f.table(1, "", ""))
	f.update(func(s *script) { fillSix(s, ref) })
	places := []store.Span{
		{Anchor: store.AtTop},
		{Anchor: store.AtBottom},
		{Anchor: store.AtKey, At: number(20)},
		{Anchor: store.AtKey, At: entry("d", 20, "").Key()},
		{Anchor: store.AtKey, At: number(99)},
		{Anchor: store.AtMember, At: []byte("a")},
		{Anchor: store.AtMember, At: []byte("c")},
		{Anchor: store.AtMember, At: []byte("f")},
		{Anchor: store.AtMember, At: []byte("nobody")},
	}
	bounds := [][2][]byte{
		{nil, nil}, {number(20), nil}, {nil, number(30)}, {entry("c", 20, "").Key(), number(40)},
		{number(21), number(22)}, {number(30), number(20)},
	}
	extents := [][2]int{
		{0, 0}, {0, 2}, {1, 1}, {-2, 5}, {-2, 2}, {5, 3}, {-9, 3},
		{0, store.MaxSpan}, {-store.MaxSpan, store.MaxSpan}, {store.MaxSpan, store.MaxSpan},
	}
	for _, span := range places {
		readAll := func(s *script) {
			for i, bound := range bounds {
				for j, extent := range extents {
					span.Low, span.High, span.Offset, span.Limit = bound[0], bound[1], extent[0], extent[1]
					for _, span.Inward = range []bool{false, true} {
						s.read(ref, span, s.countings[(i+j)%len(s.countings)])
					}
				}
			}
		}
		f.view(readAll)
		f.rollBack(func(s *script) {
			s.put(ref, entry("new", 20, ""), entry("e", 15, ""))
			s.remove(ref, "b")
			readAll(s)
		})
	}
}

func testReplace(f *fixture) {
	ref := f.table(1, "", "")
	f.update(func(s *script) { fillSix(s, ref) })
	look := func(s *script) { s.survey(ref, "a", "c", "f") }
	for _, r := range []row.Row{
		entry("c", 20, "meta"), entry("c", 20, "same score, longer value"), entry("c", 20, ""),
		entry("c", 1, ""), entry("c", 99, "last"),
	} {
		f.update(func(s *script) { s.put(ref, r) })
		f.view(look)
	}
	f.update(func(s *script) { s.remove(ref, "a", "b", "c", "d", "e", "f") })
	f.view(look)
	f.update(func(s *script) { s.put(ref, entry("a", 7, "")) })
	f.viewAcrossReopen(look)
}

func testClear(f *fixture) {
	ref, neighbour := f.table(1, "p", "x"), f.table(1, "p", "y")
	look := func(s *script) {
		s.survey(ref, "early", "late", player(1), player(2))
		s.survey(neighbour, "c")
	}
	f.update(func(s *script) {
		s.put(ref, crowd(600, 5)...)
		fillSix(s, neighbour)
	})
	f.update(func(s *script) {
		s.put(ref, entry("early", 1, ""))
		s.tx.Edit(ref).Clear()
		look(s)
		s.put(ref, entry("late", 2, ""), entry(player(1), 3, ""))
		look(s)
	})
	f.viewAcrossReopen(look)
	f.update(func(s *script) { s.tx.Edit(ref).Clear() })
	f.viewAcrossReopen(look)
	f.update(func(s *script) { s.put(ref, entry(player(2), 4, "")) })
	f.view(look)
}

func testDropBoard(f *fixture) {
	f.update(func(s *script) {
		for board := uint64(255); board <= 257; board++ {
			fillSix(s, f.table(board, "", ""))
			s.put(f.table(board, "2027", "eu"), crowd(300, 2)...)
		}
		s.set(store.Partitions.Key().Uint(256).Text("eu"), "stays")
	})
	f.update(func(s *script) {
		s.put(f.table(256, "", ""), entry("late", 1, ""))
		s.put(f.table(256, "", "new"), entry("late", 1, ""))
		s.tx.DropBoard(256)
	})
	f.viewAcrossReopen(func(s *script) {
		s.survey(f.table(255, "2027", "eu"), player(7))
		s.survey(f.table(257, "", ""), "c")
	})
}

// testHints writes under each set of hints in turn, and reads under them all.
func testHints(f *fixture) {
	id := store.TableID{Board: 1}
	refs := []store.TableRef{
		{TableID: id}, {TableID: id, Dense: true}, {TableID: id, Hot: 10},
		{TableID: id, Hot: 1, Dense: true}, {TableID: id, Hot: 100_000},
	}
	look := func(s *script, ref store.TableRef) {
		s.survey(ref, player(0), player(1), player(2), player(399), "newcomer")
		s.scoresBefore(ref, number(50))
	}
	f.update(func(s *script) { s.put(refs[0], crowd(400, 4)...) })
	for i, writer := range refs {
		f.update(func(s *script) {
			s.put(writer, entry("newcomer", uint64(i), ""), entry(player(2), uint64(1000+i), ""))
			s.remove(writer, player(i+10))
		})
		for j := range refs {
			f.view(func(s *script) { look(s, refs[(i+j)%len(refs)]) })
		}
	}
	f.viewAcrossReopen(func(s *script) {
		look(s, refs[3])
		look(s, refs[0])
	})
}

// awkwardTexts are ids that collations, hash tags and patterns get wrong.
var awkwardTexts = []string{
	"0", "007", "7", "a", "a/b", "a%2Fb", "{x}#", "{y}", "{}", "Bob", "bob", "bob ", "bob  ", " bob",
	"玩家😀", "é", "e\u0301", "<b>", "=1+1", "'", `"`, `\`, "%", "_", "*", "a:b", "-", "+", "(", "[",
	strings.Repeat("w", 254) + "a", strings.Repeat("w", 254) + "b",
}

// awkwardBytes are awkwardTexts and more that are not text.
var awkwardBytes = append([]string{
	"\x00", "\x00\x00", "a\x00", "a\x00b", "a\x01", "a\xff", "\xff", "\xff\xff", "\x80", "\r\n",
	strings.Repeat("\xff", row.MaxMemberLen), strings.Repeat("\x00", row.MaxMemberLen),
}, awkwardTexts...)

func testAwkwardRows(f *fixture) {
	longest := func(fill, last byte) []byte {
		return append(bytes.Repeat([]byte{fill}, row.MaxScoreLen-1), last)
	}
	// No score is a prefix of another.
	scores := [][]byte{{0}, {1, 0}, {1, 0xFF}, {' ', ' '}, longest(7, 0), longest(7, 1), longest(0xFF, 0xFF)}
	values := []string{"", "\x00", " ", "\xff\x00 "}
	tied, spread, timed := f.table(1, "", ""), f.table(2, "", ""), f.table(3, "", "")
	spread.Dense = true
	f.update(func(s *script) {
		for i, member := range awkwardBytes {
			score, value := scores[i%len(scores)], []byte(values[i%len(values)])
			tie := bytes.Repeat([]byte{byte(-(i % 2))}, row.TieLen)
			s.put(tied, entry(member, 5, ""))
			s.put(spread, row.Append(nil, score, nil, []byte(member), value))
			s.put(timed, row.Append(nil, longest(0xFF, 0xFF), tie, []byte(member), value))
		}
		s.put(timed, row.Append(nil, longest(0, 0), number(0),
			bytes.Repeat([]byte{'m'}, row.MaxMemberLen), bytes.Repeat([]byte{0xFE}, row.MaxValueLen)))
	})
	look := func(s *script) {
		for _, ref := range []store.TableRef{tied, spread, timed} {
			s.survey(ref, awkwardBytes...)
			s.before(ref, []byte{})
			s.before(ref, bytes.Repeat([]byte{0xFF}, 2*row.MaxKeyLen))
			for _, score := range scores {
				s.before(ref, score)
				s.before(ref, score[:1])
			}
		}
		for _, member := range awkwardBytes {
			s.before(tied, entry(member, 5, "").Key())
		}
	}
	f.viewAcrossReopen(func(s *script) {
		look(s)
		for _, score := range scores {
			s.scoresBefore(spread, score)
		}
	})
	f.update(func(s *script) {
		s.remove(tied, "bob", "a", "\x00", "\xff")
		look(s)
	})
	f.wantContents()
}

func testAwkwardTableNames(f *fixture) {
	refs := []store.TableRef{
		f.table(1, "", ""), f.table(1, "ab", "c"), f.table(1, "a", "bc"), f.table(1, "abc", ""), f.table(1, "", "abc"),
		f.table(1, "a:b", "c"), f.table(1, "a", "b:c"), f.table(1, "1", ""), f.table(11, "", ""),
		f.table(1<<63+1, "", ""), f.table(1<<63+2, "", ""),
	}
	for _, name := range awkwardTexts {
		refs = append(refs, f.table(2, "2027-01-02T13", name))
	}
	f.update(func(s *script) {
		for i, ref := range refs {
			s.put(ref, entry("shared", uint64(i), ""), entry(player(i), 3, ""))
		}
	})

	// A door may pass names that point into a request's buffer.
	buffer := []byte("periodpartition")
	borrowed, r := f.table(3, unsafe.String(&buffer[0], 6), unsafe.String(&buffer[6], 9)), entry("shared", 1, "")
	f.must(f.store.Update(f.ctx, func(tx store.Tx) error {
		tx.Edit(borrowed).Put(r)
		return nil
	}))
	scribble(buffer)
	owned := f.table(3, "period", "partition")
	f.model.Edit(owned).Put(r)

	f.viewAcrossReopen(func(s *script) {
		s.survey(owned, "shared")
		for _, ref := range refs {
			s.survey(ref, "shared")
		}
	})
}
