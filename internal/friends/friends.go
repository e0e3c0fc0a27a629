// Package friends keeps whom each player lists as a friend. Friendship is one-way.
//
// A player's friends are one record, so the board among them costs one look-up.
// An index leads back from each friend, for mutual friends and for erasure.
package friends

import (
	"bytes"
	"slices"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// separator stands between the sorted ids of a record. No id holds it.
var separator = []byte{0}

func listKey(player []byte) store.Key { return append(store.Friends.Key(), player...) }

func followerKey(friend, player []byte) store.Key {
	return append(store.Followers.Key().Part(friend), player...)
}

// Of returns a player's friends in order of id, in memory of their own.
func Of(r store.Reader, player []byte) [][]byte {
	record := r.Get(listKey(player))
	if record == nil {
		return nil
	}
	return bytes.Split(bytes.Clone(record), separator)
}

// Has reports whether a player lists a friend.
func Has(r store.Reader, player, friend []byte) bool {
	return r.Get(followerKey(friend, player)) != nil
}

// Filter narrows a list of friends. The zero Filter keeps them all.
type Filter struct {
	// Mutual keeps those who list the player in return.
	Mutual bool
	// CommonWith, unless it is nil, keeps those whom that player lists too.
	CommonWith []byte
}

// Of returns those of a player's friends who pass the filter.
func (f Filter) Of(r store.Reader, player []byte) [][]byte {
	list := Of(r, player)
	if f.CommonWith != nil {
		theirs := Of(r, f.CommonWith)
		list = slices.DeleteFunc(list, func(friend []byte) bool { return !holds(theirs, friend) })
	}
	if f.Mutual {
		list = slices.DeleteFunc(list, func(friend []byte) bool { return !Has(r, friend, player) })
	}
	return list
}

func holds(list [][]byte, id []byte) bool {
	_, found := slices.BinarySearchFunc(list, id, bytes.Compare)
	return found
}

// Add lists a friend, and reports whether they are new.
func Add(tx store.Tx, player, friend []byte) (added bool, err error) {
	list := Of(tx, player)
	i, found := slices.BinarySearchFunc(list, friend, bytes.Compare)
	switch {
	case found:
		return false, nil
	case bytes.Equal(player, friend):
		return false, errSelf
	case len(list) >= limit.Friends:
		return false, problem.New(problem.Conflict, "player %q has %d friends, which is the limit: remove one first", player, limit.Friends)
	}
	save(tx, player, slices.Insert(list, i, friend))
	tx.Put(followerKey(friend, player), store.Present)
	return true, nil
}

var errSelf = problem.New(problem.Invalid, "a player cannot be their own friend: the board among friends includes them anyway")

// Remove takes a friend off a player's list, if they are on it.
func Remove(tx store.Tx, player, friend []byte) {
	list := Of(tx, player)
	if i, found := slices.BinarySearchFunc(list, friend, bytes.Compare); found {
		save(tx, player, slices.Delete(list, i, i+1))
		tx.Delete(followerKey(friend, player))
	}
}

// Replace makes list, which is sorted and has no repeats, a player's friends.
func Replace(tx store.Tx, player []byte, list [][]byte) error {
	switch {
	case len(list) > limit.Friends:
		return problem.New(problem.TooLarge, "friends has %d items: the limit is %d", len(list), limit.Friends)
	case holds(list, player):
		return errSelf
	}
	replace(tx, player, list)
	return nil
}

func replace(tx store.Tx, player []byte, list [][]byte) {
	old := Of(tx, player)
	for _, friend := range old {
		if !holds(list, friend) {
			tx.Delete(followerKey(friend, player))
		}
	}
	for _, friend := range list {
		if !holds(old, friend) {
			tx.Put(followerKey(friend, player), store.Present)
		}
	}
	save(tx, player, list)
}

func save(tx store.Tx, player []byte, list [][]byte) {
	if len(list) == 0 {
		tx.Delete(listKey(player))
	} else {
		tx.Put(listKey(player), bytes.Join(list, separator))
	}
}

func followers(r store.Reader, player []byte, limit int) (ids [][]byte) {
	prefix := followerKey(player, nil)
	for _, pair := range r.Scan(prefix, prefix.PrefixEnd(), limit) {
		ids = append(ids, pair.Key[len(prefix):])
	}
	return ids
}

// Relations is what is stored about a player's friendships.
type Relations struct {
	Friends []string `json:"friends"`
	// ListedBy only counts the players who list this one: their lists are their own data.
	ListedBy int `json:"listed_by"`
}

// Export returns a player's friendships.
func Export(r store.Reader, player []byte) Relations {
	all := Relations{Friends: []string{}, ListedBy: len(followers(r, player, store.MaxSpan))}
	for _, friend := range Of(r, player) {
		all.Friends = append(all.Friends, string(friend))
	}
	return all
}

// eraseStep is how many other players' lists one call of Erase rewrites.
const eraseStep = 500

// Erase empties a player's list and takes them off other players' lists. Any
// number may list one player, so it must be called in new transactions for as long as it reports more.
func Erase(tx store.Tx, player []byte) (more bool) {
	replace(tx, player, nil)
	others := followers(tx, player, eraseStep)
	for _, other := range others {
		Remove(tx, other, player)
	}
	return len(others) == eraseStep
}
