package httpapi

import (
	"bytes"
	"net"
	"net/http"
	"net/netip"

	"github.com/valyala/fasthttp"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/gate"
	"github.com/laurel/laurel/internal/problem"
)

// freeBodyBytes of a body, like a reply that fits the write buffer, are part of what any connection costs.
const freeBodyBytes = 4 << 10

// noRoom answers a connection for which the gate has no place.
const noRoom = "HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/problem+json\r\nRetry-After: 1\r\nConnection: close\r\n\r\n" +
	`{"title":"Service Unavailable","status":503,"code":"unavailable","detail":"every connection that the server takes is busy: try again shortly"}` + "\n"

var (
	errNoKey      = problem.New(problem.Unauthenticated, "this request needs a key: send the header Authorization: Bearer KEY")
	errNotBearer  = problem.New(problem.Unauthenticated, "the Authorization header must be Bearer, a space and the key")
	errOverloaded = problem.New(problem.Unavailable, "the server holds as many large requests and replies as it can, and did not take this one: try again shortly")
)

// admit learns who calls, and refuses them if the route is not theirs or they call too often.
func (r *request) admit(rt *route) (err error) {
	header := r.http.Request.Header.Peek("Authorization")
	scheme, key, _ := bytes.Cut(header, []byte(" "))
	var from netip.Addr
	switch {
	case len(header) == 0 && rt.role != access.Anonymous:
		return errNoKey
	case len(header) == 0:
		from = r.clientAddress()
	case !bytes.EqualFold(scheme, []byte("Bearer")):
		return errNotBearer
	default:
		if r.caller, err = r.service.Authenticate(bytes.TrimLeft(key, " ")); err != nil {
			return err
		}
	}
	if r.conn != nil {
		r.conn.Begin(r.keyed())
	}
	if err := r.service.Admit(r.caller, from); err != nil || rt.own && r.caller.Role() == access.Player {
		return err
	}
	return r.caller.Reaches(rt.role)
}

// keyed reports whether the caller has shown a key. Any player can have a token, so that earns no trust.
func (r *request) keyed() bool { return r.caller.Role() >= access.Reader }

// clientAddress takes the last address in a proxy's header, since the client may have written those before it.
func (r *request) clientAddress() (addr netip.Addr) {
	if name := r.server.opts.ClientIPHeader; name != "" {
		for _, list := range r.http.Request.Header.PeekAll(name) {
			// Text that is no address leaves the zero one.
			addr, _ = netip.ParseAddr(string(bytes.TrimSpace(list[bytes.LastIndexByte(list, ',')+1:])))
		}
	}
	if !addr.IsValid() && r.conn != nil {
		return r.conn.Peer()
	}
	return addr
}

// hold has the connection answer for so many bytes until its reply has been sent.
func (r *request) hold(bytes int) error {
	budget := &r.server.opts.Gate.Strangers
	if r.keyed() {
		budget = &r.server.opts.Gate.Keyed
	}
	if r.conn == nil || r.conn.Held.Hold(budget, bytes) {
		return nil
	}
	return errOverloaded
}

// holdReply counts a large reply, which stays in memory while the client is slow
// to read it. Only a read is refused for it: anything else has happened by now.
func (r *request) holdReply(rt *route) error {
	if r.http.Response.IsBodyStream() || len(r.http.Response.Body()) <= writeBufferBytes {
		return nil
	}
	// What takes no key is fixed text, which all its readers share.
	if rt.unguarded {
		return nil
	}
	err := r.hold(len(r.http.Response.Body()))
	if err == nil || rt.method != http.MethodGet && rt.role > access.Reader {
		return nil
	}
	r.http.Response.Header.Del("Etag")
	return err
}

// noteState gives back what a connection held once its reply is out.
func noteState(socket net.Conn, state fasthttp.ConnState) {
	if state != fasthttp.StateIdle && state != fasthttp.StateClosed {
		return
	}
	if c := gate.Of(socket); c != nil {
		c.End()
		c.Held.Release()
	}
}

// lingerOnClose notes that c's request was answered without being read to its end.
func lingerOnClose(c *fasthttp.RequestCtx) {
	if gentle := gate.Of(c.Conn()); gentle != nil {
		c.SetConnectionClose()
		gentle.Linger()
	}
}
