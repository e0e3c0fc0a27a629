// Package keyspace gives boards and profiles the one namespace of a Redis
// database. A key is a board's id, or lies within a board's redis_key, or else
// names a player.
package keyspace

import (
	"cmp"
	"errors"
	"strings"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/archive"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/profile"
	"github.com/laurel/laurel/internal/sortedset"
	"github.com/laurel/laurel/internal/store"
)

var (
	// ErrWrongType says that the key holds the other kind of value.
	ErrWrongType = errors.New("wrong type")
	// ErrBusy says that a key is being replaced. The command is to be run again shortly.
	ErrBusy = errors.New("key is being replaced")
	// ErrBulk says that the command would pass the budget. Bulk can run it.
	ErrBulk = errors.New("too much work for one transaction")
)

// Type is the kind of value at a key, by its name in Redis.
type Type string

// The types.
const (
	None      Type = "none"
	SortedSet Type = "zset"
	Hash      Type = "hash"
)

// Keys runs commands within one view or transaction at a time. A method that
// returns an error has changed nothing.
type Keys struct {
	// Caller reaches only the boards, and the other keys, that fit their key's patterns.
	Caller access.Caller
	// Prefixes are cut from a key to leave a player's id.
	Prefixes []string
	// Archives serves the boards whose present standings are final.
	Archives *archive.Cache
	// MaxChanges, unless 0, bounds the rows that one transaction adds, changes and removes.
	MaxChanges int

	finder moment.Finder
	r      store.Reader
	tx     store.Tx
	now    int64
	budget int

	resolver catalog.Resolver
	// set is that of the key opened, if that is not empty.
	set    sortedset.Set
	opened []byte
}

// CheckPrefixes verifies that a key can start with only one of the prefixes.
func CheckPrefixes(prefixes []string) error {
	for i, prefix := range prefixes {
		if err := board.CheckID("a profile key prefix", prefix); err != nil {
			return err
		}
		for j, other := range prefixes {
			if i != j && strings.HasPrefix(prefix, other) {
				return invalid("the profile key prefix %q starts with another, %q: keep one of them", prefix, other)
			}
		}
	}
	return nil
}

// Begin starts a run on r, or on tx unless that is nil, at the time now in Unix
// nanoseconds. The run may copy, combine or scan budget rows and keys.
func (k *Keys) Begin(r store.Reader, tx store.Tx, now int64, budget int) {
	k.r, k.tx, k.now, k.budget, k.opened = r, tx, now, budget, k.opened[:0]
	k.finder = moment.Finder{Reader: r, Cache: k.Archives}
	k.set.Writer.Tx, k.set.Writer.Now, k.set.Room = tx, now, cmp.Or(k.MaxChanges, store.MaxSpan)
	k.set.Writer.Archives = k.Archives
}

// End lets go of what the run held. After an error the run's answers do not count.
func (k *Keys) End() error {
	err := k.finder.Err()
	k.Begin(nil, nil, 0, 0)
	k.set.Close()
	return err
}

// Now returns the time of the run in Unix milliseconds.
func (k *Keys) Now() int64 { return k.now / 1e6 }

func (k *Keys) spend(rows int) error {
	if rows > k.budget {
		return ErrBulk
	}
	k.budget -= rows
	return nil
}

// entry is what stands at a key: a board, a profile or nothing.
type entry struct {
	// board, unless it exists, has no Rules and the key as its ID.
	board     catalog.Board
	partition string
	// archive is where the table lies if it has been closed.
	archive archive.ID
	// profile is that of the player whom the key names, unless a board has the key.
	profile profile.Profile
	prefix  string
	// hash says that the profile exists, and that this key is one of its own.
	hash bool
}

func (e *entry) defined() bool { return e.board.Rules != nil && !e.board.SortedSet }

// find returns what stands at a key. In a transaction it removes a board that has expired.
func (k *Keys) find(key []byte) (e entry, err error) {
	if err := board.CheckID("key", key); err != nil {
		return e, err
	}
	e.board, e.partition, err = k.resolver.Resolve(k.r, key)
	switch {
	case err != nil:
		return e, err
	case !k.Caller.MaySee(e.board.ID):
		return entry{}, problem.New(problem.Forbidden, "%q does not fit the board patterns of this connection's key", key)
	case e.board.Successor == 0 && e.board.Exists(k.now):
		k.locate(&e)
		return e, nil
	case e.board.Successor != 0:
		return e, ErrBusy
	case e.board.Rules != nil && k.tx != nil:
		e.board.Delete(k.tx)
	}
	e.board = catalog.Board{ID: e.board.ID}
	k.findProfile(&e)
	return e, nil
}

// locate points an entry's board at its present standings.
func (k *Keys) locate(e *entry) {
	if b := &e.board; b.Timed || b.Window != nil || e.partition != "" {
		b.Enter(k.r, k.now)
		m := k.finder.In(b, b.Period)
		k.finder.Narrow(&m, e.partition)
		e.archive = m.Archive
	}
}

func (k *Keys) tableOf(e *entry) store.Table {
	return k.finder.Table(&moment.Moment{Board: e.board, Archive: e.archive}, e.partition)
}

func (k *Keys) findProfile(e *entry) {
	for _, prefix := range k.Prefixes {
		if len(e.board.ID) > len(prefix) && strings.HasPrefix(e.board.ID, prefix) {
			e.prefix = prefix
		}
	}
	e.profile = profile.Lookup(k.r, e.board.ID[len(e.prefix):], k.now)
	// DEL 42 must not take the profile that was written as user:42.
	e.hash = e.profile.Object != nil && (e.prefix != "" || k.listedPrefix(&e.profile) == "")
}

// listedPrefix returns the prefix under which SCAN shows a profile.
func (k *Keys) listedPrefix(p *profile.Profile) string {
	if len(k.Prefixes) == 0 || p.Named && p.KeyPrefix == "" {
		return ""
	}
	for _, prefix := range k.Prefixes {
		if prefix == p.KeyPrefix {
			return prefix
		}
	}
	return k.Prefixes[0]
}

// Set returns the sorted set at a key, which may be free. It is valid until the next call of a method of k.
func (k *Keys) Set(key []byte) (*sortedset.Set, error) {
	if len(key) > 0 && string(key) == string(k.opened) {
		return &k.set, nil
	}
	k.opened = k.opened[:0]
	if _, err := k.open(key, &k.set); err != nil {
		return nil, err
	}
	k.opened = append(k.opened, key...)
	return &k.set, nil
}

func (k *Keys) open(key []byte, set *sortedset.Set) (entry, error) {
	e, err := k.find(key)
	switch {
	case err != nil:
	case e.hash:
		err = ErrWrongType
	case e.defined() && e.board.CheckFilled(k.r) != nil:
		err = e.board.CheckFilled(k.r)
	case e.partition != "":
		err = board.CheckID("partition", e.partition)
	case e.defined() && e.board.Partitioned():
		err = invalid("board %q has partitions, so its keys are those of its redis_key, such as %q",
			e.board.ID, cmp.Or(e.board.RedisKey, e.board.ID+":"+board.PartitionPlaceholder))
	}
	if err == nil {
		set.Writer.Board = e.board
		if set.Open(k.r, e.partition); e.archive.Serial != 0 {
			set.ReadFrom(k.tableOf(&e))
		}
	}
	return e, err
}

// typeOf says None of a defined board's empty table, as Redis has no empty sets.
func (k *Keys) typeOf(e *entry) Type {
	switch {
	case e.hash:
		return Hash
	case e.board.Rules == nil, e.defined() && k.tableOf(e).Len() == 0:
		return None
	}
	return SortedSet
}

// Type returns the kind of value at a key.
func (k *Keys) Type(key []byte) (Type, error) {
	e, err := k.find(key)
	return k.typeOf(&e), err
}

func invalid(format string, args ...any) error { return problem.New(problem.Invalid, format, args...) }
