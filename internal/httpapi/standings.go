package httpapi

import (
	"cmp"
	"strconv"

	"github.com/laurel/laurel/internal/standings"
)

const (
	defaultLimit  = 100
	defaultRadius = 3
)

func getMember(r *request) error {
	l := &r.listing
	if err := r.include(r.service.Member(r.ctx, r.caller, r.address(), r.ids[1], l)); err != nil {
		return err
	}
	return r.send(append(openStanding(r.out[:0], l), '}'))
}

// openStanding is openEntry for a listing of one member, with their place in the table.
func openStanding(dst []byte, l *standings.Listing) []byte {
	dst = appendTable(appendProfile(openEntry(dst, l, l.Entries[0]), l, 0), `,"total":`, l)
	return strconv.AppendFloat(append(dst, `,"top_percent":`...), l.TopPercent, 'f', -1, 64)
}

func getAround(r *request) error {
	radius, err := r.query.integer("radius", defaultRadius)
	if err != nil {
		return err
	}
	return r.sendListing(r.service.Around(r.ctx, r.caller, r.address(), r.ids[1], radius, &r.listing))
}

// sendListing replies with r.listing, unless the call that filled it failed with err.
func (r *request) sendListing(err error) error {
	if err := r.include(err); err != nil {
		return err
	}
	return r.send(append(appendEntries(openListing(r.out[:0], &r.listing), &r.listing), '}'))
}

func getEntries(r *request) error {
	limit, limitErr := r.query.integer("limit", defaultLimit)
	offset, offsetErr := r.query.integer("offset", 0)
	if err := cmp.Or(limitErr, offsetErr); err != nil {
		return err
	}
	l := &r.listing
	q := standings.PageQuery{Bounds: r.bounds(), Tier: r.query.bytes("tier"), Limit: limit, Offset: offset, Cursor: r.query.bytes("cursor")}
	if err := r.include(r.service.Entries(r.ctx, r.caller, r.address(), &q, l)); err != nil {
		return err
	}
	return r.send(closePage(append(openListing(r.out[:0], l), r.lastPage.render(l)...), l))
}

func closePage(dst []byte, l *standings.Listing) []byte {
	return append(appendCursor(appendCursor(dst, `,"next":`, l.Next), `,"prev":`, l.Prev), '}')
}

func (r *request) bounds() standings.Bounds {
	return standings.Bounds{Min: r.query.bytes("min"), Max: r.query.bytes("max")}
}

func postLookup(r *request) error {
	members, err := r.readIDs("members")
	if err != nil {
		return err
	}
	return r.sendListing(r.service.Lookup(r.ctx, r.caller, r.address(), members, &r.listing))
}

func getCount(r *request) error {
	count, err := r.service.Count(r.ctx, r.caller, r.address(), r.bounds())
	return r.sendValue(object{"count": count}, err)
}

func getRank(r *request) error {
	rank, err := r.service.WhatIf(r.ctx, r.caller, r.address(), r.query.all("score"))
	return r.sendValue(object{"rank": rank}, err)
}
