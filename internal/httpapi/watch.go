package httpapi

import (
	"cmp"
	"context"
	"slices"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/live"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
)

var watchRoutes = []route{
	on("GET /v1/boards/{board}/stream", access.Anonymous, getStream, ofTable("include", "limit", "member")...),
}

const (
	defaultStreamRows = 10
	// lookupRows keeps one look-up short, since a commit waits for a view, and Redis for a script.
	lookupRows = 500
)

// watchedPage is all that decides what a viewer is sent, apart from their member.
type watchedPage struct {
	at       service.Address
	rows     int
	profiles bool
	// role and mayRead decide whether the board, its meta and whole profiles are shown.
	role    access.Role
	mayRead bool
}

// watcher is a live.Source that reads as its caller would.
type watcher struct {
	watchedPage
	service *service.Service
	caller  service.Caller
}

func getStream(r *request) error {
	rows, err := r.query.integer("limit", defaultStreamRows)
	if err != nil {
		return err
	}
	if rows > limit.StreamRows {
		return invalid("limit is %d: the limit of a stream is %d", rows, limit.StreamRows)
	}
	member := r.query.bytes("member")
	if member != nil {
		err = board.CheckID("member", member)
	}
	// A first read refuses with a status all that a plain one would.
	at := r.address()
	if err = r.include(cmp.Or(err, r.service.Entries(r.ctx, r.caller, at, &standings.PageQuery{Limit: rows}, &r.listing))); err != nil {
		return err
	}

	page := watchedPage{at, rows, r.query.bytes("include") != nil, min(r.caller.Role(), access.Reader), r.caller.MaySee(at.Board)}
	viewer, err := r.server.viewers.Join(live.Watch{
		Page: page, Source: &watcher{page, r.service, r.caller}, Member: string(member), Trusted: page.role == access.Reader,
	})
	if err == nil {
		r.sendEvents(viewer)
	}
	return err
}

func (w *watcher) Check() error { return w.service.Confirm(w.caller) }

func (w *watcher) Read(ctx context.Context, members []string) (top []byte, entries map[string][]byte, err error) {
	l := new(standings.Listing)
	join := func(err error) error {
		if err != nil || !w.profiles {
			return err
		}
		return w.service.JoinProfiles(ctx, w.caller, l)
	}
	if err := join(w.service.Entries(ctx, w.caller, w.at, &standings.PageQuery{Limit: w.rows}, l)); err != nil {
		return nil, nil, err
	}
	top = closePage(appendEntries(openListing(nil, l), l), l)

	entries = make(map[string][]byte, len(members))
	var text, id []byte
	for chunk := range slices.Chunk(members, lookupRows) {
		ids := make([][]byte, len(chunk))
		for i, member := range chunk {
			ids[i] = []byte(member)
		}
		if err := join(w.service.Lookup(ctx, w.caller, w.at, ids, l)); err != nil {
			return nil, nil, err
		}
		for i, e := range l.Entries {
			text, id = append(appendProfile(openEntry(text[:0], l, e), l, i), '}'), row.AppendID(id[:0], e.Row.Member())
			entries[string(id)] = slices.Clone(text)
		}
	}
	return top, entries, nil
}
