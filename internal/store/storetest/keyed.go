package storetest

import (
	"strings"

	"github.com/laurel/laurel/internal/store"
)

// spaces has two neighbours that are resident and two that are not.
var spaces = []store.Space{store.Boards, store.Settings, store.Partitions, store.Placements}

func testKeyedState(f *fixture) {
	look := func(s *script) {
		for _, space := range spaces {
			key := func(n uint64) store.Key { return space.Key().Uint(n) }
			for n := uint64(250); n < 262; n++ {
				s.value(key(n))
			}
			s.scanSpace(space)
			s.scan(key(252), key(258), 100)
			s.scan(key(252).Next(), key(258).Next(), 100)
			s.scan(key(252), key(252), 100)
			for limit := 1; limit <= 4; limit++ {
				s.scan(key(251), key(260), limit)
			}
		}
	}
	f.update(func(s *script) {
		for _, space := range spaces {
			for n := uint64(250); n < 260; n++ {
				s.set(space.Key().Uint(n), player(int(n)+int(space)))
			}
		}
	})
	f.view(look)
	f.update(func(s *script) {
		for _, space := range spaces {
			// A scan must look past deleted keys to fill its limit.
			for n := uint64(251); n <= 254; n++ {
				s.unset(space.Key().Uint(n))
			}
			s.set(space.Key().Uint(253), "back")
			s.set(space.Key().Uint(256), "replaced")
			s.set(space.Key().Uint(256).Text("x"), "between")
			s.set(space.Key().Uint(261), "brief")
			s.unset(space.Key().Uint(261))
		}
		look(s)
	})
	f.viewAcrossReopen(look)
}

func testAwkwardKeys(f *fixture) {
	names := append([]string{
		strings.Repeat("\xff", store.MaxKeyLen-1),
		strings.Repeat("k", store.MaxKeyLen-2) + "a",
		strings.Repeat("k", store.MaxKeyLen-2) + "b",
	}, awkwardBytes...)
	each := func(visit func(key store.Key, name string)) {
		for _, space := range []store.Space{store.Settings, store.Imports} {
			for _, name := range names {
				visit(space.Key().Text(name), name)
			}
		}
	}
	look := func(s *script) {
		each(func(key store.Key, _ string) {
			s.value(key)
			s.scan(key.Next(), key.Space().Key().PrefixEnd(), 1)
		})
		s.scanSpace(store.Settings)
		s.scanSpace(store.Imports)
	}
	f.update(func(s *script) {
		each(s.set)
		s.set(store.Boards.Key().Text("large"), strings.Repeat("\x00\xff", 100_000))
		s.set(store.Requests.Key().Text("large"), strings.Repeat("\xff\x00", 100_000))
	})
	f.view(look)
	f.update(func(s *script) {
		s.unset(store.Settings.Key().Text("bob"))
		s.unset(store.Imports.Key().Text("bob"))
	})
	f.viewAcrossReopen(look)
}

func testDiscard(f *fixture) {
	bucket := func(n uint64) store.Key { return store.Requests.Key().Uint(n) }
	f.update(func(s *script) {
		for n := uint64(1); n <= 4; n++ {
			s.set(bucket(n), "first of its range")
			for i := range 200 {
				s.set(bucket(n).Text(player(i)), "x")
			}
		}
		s.set(store.Placements.Key().Uint(2), "another space")
		s.set(store.Imports.Key().Uint(4), "another space")
	})
	f.rollBack(func(s *script) { s.discard(bucket(1), bucket(2)) })
	f.update(func(s *script) {
		s.set(bucket(2).Text("late"), "x")
		s.discard(bucket(2), bucket(3))
		s.set(bucket(3).Text("late"), "x")
	})
	f.update(func(s *script) { s.discard(bucket(4), store.Requests.Key().PrefixEnd()) })
	f.viewAcrossReopen(func(s *script) {
		s.scan(bucket(1), bucket(2), 1000)
		s.scan(bucket(3), bucket(4), 1000)
		s.value(bucket(1).Text(player(199)))
		s.value(bucket(3))
		s.scanSpace(store.Placements)
		s.scanSpace(store.Imports)
	})
}
