package httpapi

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/access"
)

const (
	anyOrigin = "*"
	// openHeaders may be sent with a read of a public board from any page.
	openHeaders = "Content-Type, If-None-Match, Last-Event-ID, Cache-Control"
)

// CheckOrigins verifies that each origin is written as browsers send it.
func CheckOrigins(origins []string) error {
	for _, origin := range origins {
		u, err := url.Parse(origin)
		if origin != anyOrigin && (err != nil || u.Host == "" || strings.Contains(origin, "*") || origin != strings.ToLower(u.Scheme+"://"+u.Host)) {
			return fmt.Errorf("%q is not an origin: write it like https://game.example, in lower case and without a path, or * for all", origin)
		}
	}
	return nil
}

func (s *Server) trusts(origin []byte) bool {
	return len(origin) > 0 && (slices.Contains(s.opts.Origins, anyOrigin) || indexOf(s.opts.Origins, origin) >= 0)
}

// share lets a page of another origin read the reply, if the origin is trusted
// or the reply is one that a public board gives to anybody. The route may be nil.
func (r *request) share(rt *route) {
	header, origin := &r.http.Response.Header, r.http.Request.Header.Peek("Origin")
	switch {
	case rt != nil && rt.public() && r.caller.Anonymous() && header.StatusCode() != http.StatusUnauthorized:
		// Even without an Origin, so that a cache's copy serves every page.
		header.SetCanonical([]byte("Access-Control-Allow-Origin"), []byte(anyOrigin))
	case r.server.trusts(origin):
		header.SetCanonical([]byte("Access-Control-Allow-Origin"), origin)
		header.Add("Vary", "Origin")
	default:
		return
	}
	if len(origin) > 0 {
		header.SetCanonical([]byte("Access-Control-Expose-Headers"), []byte("ETag, Retry-After"))
	}
}

func (rt *route) public() bool { return rt.role == access.Anonymous && !rt.unguarded }

// preflight answers a browser that asks whether it may send a request, and reports whether it may.
func (r *request) preflight(path []byte) bool {
	asked := &r.http.Request.Header
	method := asked.Peek("Access-Control-Request-Method")
	rt, _ := r.match(method, path) // only the route matters, not its ids
	header, allowed := &r.http.Response.Header, openHeaders
	switch {
	case rt == nil:
		return false
	case r.server.trusts(asked.Peek("Origin")):
		allowed += ", Authorization"
	case rt.public():
		header.Set("Access-Control-Allow-Origin", anyOrigin)
	default:
		return false
	}
	header.SetStatusCode(http.StatusNoContent)
	header.SetBytesV("Access-Control-Allow-Methods", method)
	header.Set("Access-Control-Allow-Headers", allowed)
	header.Set("Access-Control-Max-Age", "7200")
	return true
}
