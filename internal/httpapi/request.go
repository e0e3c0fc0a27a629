package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/valyala/fasthttp"

	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/metrics"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
)

// keptBytes is the size up to which a request's buffers are kept for the next.
const (
	keptBytes         = 256 << 10
	strangerKeptBytes = 32 << 10
)

// request is one call with the memory that answers it. Requests are pooled, so
// that the busy routes allocate nothing here.
type request struct {
	server *Server
	ctx    context.Context
	http   *fasthttp.RequestCtx
	// conn is nil for a door in memory.
	conn    *gate.Conn
	service *service.Service
	caller  service.Caller
	meter   *metrics.Route

	// ids are the path's variable segments, decoded.
	ids   [][]byte
	query query
	// body is nil until it has been read.
	body *body
	out  []byte
	// spent says that a large reply has grown the buffers below, which are then not worth keeping.
	spent bool

	boardID, partition, period, snapshot, compare recentString

	listing  standings.Listing
	receipt  service.Receipt
	lastPage renderedPage
}

var requests = sync.Pool{New: func() any { return new(request) }}

func acquireRequest(s *Server, c *fasthttp.RequestCtx) *request {
	r := requests.Get().(*request)
	r.server, r.ctx, r.http, r.caller = s, s.ctx, c, service.Caller{}
	r.meter = unroutedMeter
	r.conn = gate.Of(c.Conn())
	return r
}

func (r *request) release() {
	if r.body != nil {
		r.body.release()
	}
	r.server, r.http, r.conn, r.service, r.body = nil, nil, nil, nil, nil
	if !r.spent && cap(r.out) <= keptBytes {
		requests.Put(r)
	}
}

// recentString turns bytes into a string, without allocating if they are the same as last time.
type recentString string

func (s *recentString) of(b []byte) string {
	if string(*s) != string(b) {
		*s = recentString(b)
	}
	return string(*s)
}

func (r *request) board() string { return r.boardID.of(r.ids[0]) }

func (r *request) address() service.Address {
	at := service.Address{Board: r.board()}
	for _, p := range r.query {
		switch p.name {
		case "partition":
			at.Partition = r.partition.of(p.value)
		case "period":
			at.Period = r.period.of(p.value)
		case "snapshot":
			at.Snapshot = r.snapshot.of(p.value)
		case "compare":
			at.Compare = r.compare.of(p.value)
		}
	}
	return at
}

const jsonType = "application/json"

func setHeaders(c *fasthttp.RequestCtx, status int, contentType string) {
	header := &c.Response.Header
	header.SetStatusCode(status)
	header.SetContentType(contentType)
	header.SetCanonical([]byte("Cache-Control"), []byte("no-store"))
	header.SetCanonical([]byte("X-Content-Type-Options"), []byte("nosniff"))
}

// send replies with JSON that was appended to r.out[:0].
func (r *request) send(out []byte) error {
	out = append(out, '\n')
	r.out = out
	setHeaders(r.http, http.StatusOK, jsonType)
	// A connection keeps the buffer of a copied body for as long as it is open.
	if cap(r.out) > keptBytes || len(r.out) > strangerKeptBytes && !r.keyed() {
		r.http.Response.SetBodyRaw(r.out)
		r.out, r.spent = nil, cap(r.out) > keptBytes
	} else {
		r.http.Response.SetBody(r.out)
	}
	return nil
}

// sendValue replies with value, unless the call that gave it failed with err.
func (r *request) sendValue(value any, err error) error {
	if err != nil {
		return err
	}
	out, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return r.send(append(r.out[:0], out...))
}

// sendStored is sendValue with the status 201 for a value that is new.
func (r *request) sendStored(value any, created bool, err error) error {
	if err = r.sendValue(value, err); err == nil && created {
		r.http.SetStatusCode(http.StatusCreated)
	}
	return err
}

// sendPage replies with the page of a list that the query asks for.
func sendPage[T, Item any](r *request, name string, describe func(T) Item, read func(cursor string, limit int) (page []T, next string, err error)) error {
	limit, err := r.query.integer("limit", defaultLimit)
	if err != nil {
		return err
	}
	page, next, err := read(r.query.text("cursor"), limit)
	return r.sendValue(object{name: listOf(page, describe), "next": orNull(next)}, err)
}

// asIs describes an item that has its own JSON form.
func asIs[T any](item T) T { return item }

// sendNothing replies 204, unless the call failed with err.
func (r *request) sendNothing(err error) error {
	r.http.SetStatusCode(http.StatusNoContent)
	return err
}
