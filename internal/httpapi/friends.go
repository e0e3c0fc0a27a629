package httpapi

import (
	"cmp"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/friends"
)

var friendRoutes = []route{
	onOwn("GET /v1/boards/{board}/members/{member}/friends", access.Reader, getAmongFriends, ofTable("include", "mutual")...),
	onOwn("GET /v1/players/{member}/ranks", access.Reader, listRanks, "limit", "cursor"),
	onOwn("GET /v1/players/{member}/friends", access.Reader, listFriends, "mutual", "common_with", "limit", "cursor"),
	on("PUT /v1/players/{member}/friends", access.Writer, putFriends),
	onOwn("GET /v1/players/{member}/friends/{friend}", access.Reader, getFriend),
	on("PUT /v1/players/{member}/friends/{friend}", access.Writer, putFriend),
	on("DELETE /v1/players/{member}/friends/{friend}", access.Writer, deleteFriend),
}

func getAmongFriends(r *request) error {
	mutual, err := r.query.flag("mutual")
	if err != nil {
		return err
	}
	l := &r.listing
	if err := r.include(r.service.AmongFriends(r.ctx, r.caller, r.address(), r.ids[1], mutual, l)); err != nil {
		return err
	}
	out, among := append(openListing(r.out[:0], l), '['), 0
	for i, e := range l.Entries {
		if i > 0 {
			out = append(out, ',')
		}
		among = l.RankAmong(i, among)
		out = append(appendInt(appendProfile(openEntry(out, l, e), l, i), `,"friend_rank":`, among), '}')
	}
	return r.send(append(out, "]}"...))
}

func listRanks(r *request) error {
	limit, err := r.query.integer("limit", defaultLimit)
	if err != nil {
		return err
	}
	ranks, next, err := r.service.Ranks(r.ctx, r.caller, r.ids[0], r.query.text("cursor"), limit)
	if err != nil {
		return err
	}
	out := r.out[:0]
	out = append(out, `{"ranks":[`...)
	for i, rank := range ranks {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(appendString(openStanding(out, rank.Listing), `,"board":`, rank.Board), '}')
	}
	return r.send(append(appendCursor(out, `],"next":`, []byte(next)), '}'))
}

func listFriends(r *request) error {
	mutual, mutualErr := r.query.flag("mutual")
	limit, limitErr := r.query.integer("limit", defaultLimit)
	if err := cmp.Or(mutualErr, limitErr); err != nil {
		return err
	}
	filter := friends.Filter{Mutual: mutual, CommonWith: r.query.bytes("common_with")}
	page, err := r.service.Friends(r.ctx, r.caller, r.ids[0], filter, r.query.text("cursor"), limit)
	return r.sendValue(object{"friends": page.Friends, "total": page.Total, "next": orNull(page.Next)}, err)
}

func putFriends(r *request) error {
	list, err := r.readIDs("friends")
	if err != nil {
		return err
	}
	total, err := r.service.ReplaceFriends(r.ctx, r.caller, r.ids[0], list)
	return r.sendValue(object{"total": total}, err)
}

func getFriend(r *request) error {
	mutual, err := r.service.Friendship(r.ctx, r.caller, r.ids[0], r.ids[1])
	return r.sendValue(object{"member": string(r.ids[0]), "friend": string(r.ids[1]), "mutual": mutual}, err)
}

func putFriend(r *request) error {
	added, err := r.service.AddFriend(r.ctx, r.caller, r.ids[0], r.ids[1])
	return r.sendValue(object{"added": added}, err)
}

func deleteFriend(r *request) error {
	return r.sendNothing(r.service.RemoveFriend(r.ctx, r.caller, r.ids[0], r.ids[1]))
}
