// Package catalog keeps board definitions in a store's keyed state. They are
// read in the same transaction as the entries, so no node acts on stale rules.
package catalog

import (
	"encoding/binary"
	"fmt"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/expiry"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/schedule"
	"github.com/laurel/laurel/internal/store"
)

// Board is a stored board. Its Rules are nil if it does not exist.
type Board struct {
	*board.Rules
	ID string
	// Incarnation names all of the board's data, so a board that is deleted and
	// created again inherits none. It is the stamp of the board's creation.
	Incarnation uint64
	// ExpiresAt, in Unix milliseconds, is when the board ceases to exist, or 0.
	ExpiresAt int64
	// Successor, if not 0, is an incarnation that is being filled to replace
	// this one. Its builder renews HeldUntil, in Unix milliseconds, as it works.
	Successor uint64
	HeldUntil int64

	// Period is the one that this Board points at; see Enter and In. Its tables go by the name tables.
	Period schedule.Period
	tables string
}

// A record is the four numbers of a Board, and the definition as JSON without
// its id, so that boards with the same rules share one compiled copy.
const recordHeaderLen = 32

func key(id string) store.Key { return store.Boards.Key().Text(id) }

// Lookup returns the board with an id, even if it has expired.
func Lookup(r store.Reader, id string) (Board, error) {
	record := r.Get(key(id))
	if record == nil {
		return Board{ID: id}, nil
	}
	return decode(id, record)
}

// Require returns a board that exists at the time now, pointed at its present period, or problem.NoBoard.
func Require(r store.Reader, id string, now int64) (Board, error) {
	if err := board.CheckID("board", id); err != nil {
		return Board{}, err
	}
	b, err := Lookup(r, id)
	if err == nil && !b.Exists(now) {
		err = problem.New(problem.NoBoard, "there is no board %q: define it first", id)
	}
	if err == nil {
		b.Enter(r, now)
	}
	return b, err
}

// List returns the first boards whose ids sort after the given one, expired or not.
func List(r store.Reader, after string, limit int) ([]Board, error) {
	return ListPrefixed(r, "", after, limit)
}

// ListPrefixed is List for the ids that start with prefix.
func ListPrefixed(r store.Reader, prefix, after string, limit int) ([]Board, error) {
	pairs := r.Scan(key(max(prefix, after+"\x00")), key(prefix).PrefixEnd(), limit)
	boards := make([]Board, len(pairs))
	for i, pair := range pairs {
		var err error
		if boards[i], err = FromPair(pair); err != nil {
			return nil, err
		}
	}
	return boards, nil
}

// FindIncarnations fills in the boards that have the map's keys as their incarnations, expired or not.
func FindIncarnations(r store.Reader, boards map[uint64]Board) (err error) {
	for _, pair := range r.Scan(key(""), key("").PrefixEnd(), store.MaxSpan) {
		incarnation := binary.BigEndian.Uint64(pair.Value)
		if _, wanted := boards[incarnation]; wanted && err == nil {
			boards[incarnation], err = FromPair(pair)
		}
	}
	return err
}

// FromPair returns the board that a pair of the store.Boards space holds.
func FromPair(pair store.Pair) (Board, error) { return decode(string(pair.Key[1:]), pair.Value) }

func decode(id string, record []byte) (Board, error) {
	rules, err := compiled.Of(record[recordHeaderLen:])
	if err != nil {
		return Board{}, fmt.Errorf("the stored definition of board %q is unusable: %s", id, err.Error())
	}
	return Board{
		Rules:       rules,
		ID:          id,
		Incarnation: binary.BigEndian.Uint64(record),
		ExpiresAt:   int64(binary.BigEndian.Uint64(record[8:])),
		Successor:   binary.BigEndian.Uint64(record[16:]),
		HeldUntil:   int64(binary.BigEndian.Uint64(record[24:])),
	}, nil
}

// New returns a board that has no data and is not yet saved.
func New(tx store.Tx, id string, rules *board.Rules, now int64) Board {
	return Board{Rules: rules, ID: id, Incarnation: uint64(tx.Stamp(now))}
}

// Save stores b under its id, unless that or its redis_key belongs to another board.
func (b *Board) Save(tx store.Tx) error {
	stored, err := Lookup(tx, b.ID)
	if err != nil {
		return err
	}
	var text []byte
	if b.Rules == stored.Rules { // as with every EXPIRE
		text = tx.Get(key(b.ID))[recordHeaderLen:]
	} else if text, err = b.Stored(); err != nil {
		return err
	}
	if err := b.claimNames(tx, &stored); err != nil {
		return err
	}
	expiry.Move(tx, key(b.ID), stored.due(), b.due())
	record := make([]byte, 0, recordHeaderLen+len(text))
	for _, n := range [...]uint64{b.Incarnation, uint64(b.ExpiresAt), b.Successor, uint64(b.HeldUntil)} {
		record = binary.BigEndian.AppendUint64(record, n)
	}
	tx.Put(key(b.ID), append(record, text...))
	return nil
}

// Rename moves b, with its data, to an id that is free.
func (b *Board) Rename(tx store.Tx, id string) error {
	b.unlist(tx)
	b.ID = id
	return b.Save(tx)
}

func (b *Board) unlist(tx store.Tx) {
	tx.Delete(key(b.ID))
	expiry.Move(tx, key(b.ID), b.due(), 0)
	if b.RedisKey != "" {
		saveMappings(tx, otherMappings(tx, b.ID))
	}
}

// diskSpaces are those in which a board's keys start with its incarnation, bar the resident ones.
var diskSpaces = []store.Space{
	store.Partitions, store.Placements, store.Imports, store.Archives, store.Seals, store.SealedPeriods,
	store.Snapshots, store.Histories, store.WindowParts, store.WindowSteps, store.RecentValues,
	store.Reviews, store.MemberReviews,
	store.Held, store.Contributions, store.GroupTotals, store.Seats, store.Wipes,
}

// Delete removes b with all its data. Request ids are left to expire, and rewards stay with their winners.
func (b *Board) Delete(tx store.Tx) {
	b.unlist(tx)
	tx.DropBoard(b.Incarnation)
	if !b.SortedSet {
		b.deleteKeys(tx)
	} else if tx.Get(b.Key(store.Imports)) != nil {
		discard(tx, b.Key(store.Imports))
	}
	*b = Board{ID: b.ID, Incarnation: b.Incarnation}
}

// NoteImport is called when an import's progress is stored. Sorted sets come and go by
// the thousand and have no other keys, so this mark spares each deletion a scan.
func (b *Board) NoteImport(tx store.Tx) {
	if b.SortedSet {
		tx.Put(b.Key(store.Imports), store.Present)
	}
}

func (b *Board) deleteKeys(tx store.Tx) {
	tx.Delete(b.Key(store.BoardStates))
	for _, pair := range b.livePairs(tx) {
		tx.Delete(pair.Key)
	}
	for _, space := range diskSpaces {
		if hasKeys(tx, b.Key(space)) {
			discard(tx, b.Key(space))
		}
	}
}

func hasKeys(r store.Reader, prefix store.Key) bool {
	return len(r.Scan(prefix, prefix.PrefixEnd(), 1)) > 0
}

func discard(tx store.Tx, prefix store.Key) { tx.Discard(prefix, prefix.PrefixEnd()) }

// Exists reports whether b is stored and has not expired at now, in Unix nanoseconds.
func (b *Board) Exists(now int64) bool {
	return b.Rules != nil && (b.ExpiresAt == 0 || now/1e6 <= b.ExpiresAt)
}

// Key starts a key that belongs to this incarnation of the board.
func (b *Board) Key(space store.Space) store.Key { return space.Key().Uint(b.Incarnation) }

// Table names one of b's tables. The partition is empty on a board without partitions.
func (b *Board) Table(partition string) store.TableRef {
	return store.TableRef{
		TableID: store.TableID{Board: b.Incarnation, Period: b.tables, Partition: partition},
		Dense:   b.Ranking == board.Dense,
		Hot:     b.Hot,
	}
}

// Described returns b's definition as users see it.
func (b *Board) Described() board.Definition {
	def := b.Definition
	def.ID = b.ID
	return def
}
