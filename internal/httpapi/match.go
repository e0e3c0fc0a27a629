package httpapi

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/problem"
)

// maxSegments is more than any route has.
const maxSegments = 8

// match finds the route of a path as it was sent, and sets r.ids. The path is
// split before it is decoded and is never cleaned, so an id may hold anything.
func (r *request) match(method, path []byte) (*route, error) {
	var space [maxSegments][]byte
	segments := space[:0]
	for rest, more := bytes.CutPrefix(path, []byte("/")); more && len(segments) < maxSegments; {
		var segment []byte
		segment, rest, more = bytes.Cut(rest, []byte("/"))
		segments = append(segments, segment)
	}
	if string(method) == http.MethodHead {
		method = []byte(http.MethodGet)
	}
	for i := range routes {
		if route := &routes[i]; route.method == string(method) && route.fits(segments) {
			return route, r.takeIDs(route, segments)
		}
	}
	return nil, r.noRoute(path, segments)
}

func (rt *route) fits(segments [][]byte) bool {
	return slices.EqualFunc(rt.segments, segments, func(want string, got []byte) bool {
		return want == string(got) || want[0] == '{' && len(got) > 0
	})
}

func (r *request) takeIDs(route *route, segments [][]byte) error {
	r.ids = r.ids[:0]
	for i, name := range route.segments {
		if name[0] != '{' {
			continue
		}
		id, ok := unescape(segments[i], false)
		if !ok {
			return invalid("%s in the path has a %% that starts no escape: write %% as %%25", strings.Trim(name, "{}"))
		}
		r.ids = append(r.ids, id)
	}
	return nil
}

func (r *request) noRoute(path []byte, segments [][]byte) error {
	var methods []string
	for _, route := range routes {
		if !route.fits(segments) {
			continue
		}
		if methods = append(methods, route.method); route.method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
	}
	if methods == nil {
		return problem.New(problem.NotFound, "there is no route %.200q: see /v1/openapi.yaml, and write a / within an id as %%2F", path)
	}
	allow := strings.Join(methods, ", ")
	r.http.Response.Header.Set("Allow", allow)
	return statusError{http.StatusMethodNotAllowed, invalid("this route takes %s, not %.20q", allow, r.http.Method())}
}
