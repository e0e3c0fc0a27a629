package httpapi

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/problem"
)

// access says who may call a route. It lets the door refuse before it reads a
// body; the service has the last word.
type access uint8

const (
	keyHolder    access = iota
	publicReader        // a key holder, or anybody if the board is public
	anyone
)

type route struct {
	method, pattern string
	access          access
	// parameters are the names that the query may hold.
	parameters []string
	serve      func(*request) error

	segments []string
}

// routes is searched in order, so the busiest come first. GET also serves HEAD.
var routes = []route{
	on("GET /v1/boards/{board}/members/{member}", publicReader, getMember, ofTable("include")...),
	on("GET /v1/boards/{board}/members/{member}/around", publicReader, getAround, ofTable("include", "radius")...),
	on("GET /v1/boards/{board}/entries", publicReader, getEntries, ofTable("include", "limit", "offset", "cursor", "min", "max")...),
	on("POST /v1/boards/{board}/scores", keyHolder, postScore),
	on("POST /v1/boards/{board}/scores/batch", keyHolder, postBatch, "dry_run"),
	on("DELETE /v1/boards/{board}/members/{member}", keyHolder, deleteMember, "partition", "period"),
	on("POST /v1/boards/{board}/lookup", publicReader, postLookup, ofTable("include")...),
	on("GET /v1/boards/{board}/count", publicReader, getCount, ofTable("min", "max")...),
	on("GET /v1/boards/{board}/rank", publicReader, getRank, ofTable("score")...),
	on("GET /v1/boards/{board}/members/{member}/history", keyHolder, getHistory, "partition", "limit"),

	on("GET /v1/boards", keyHolder, listBoards, "limit", "cursor"),
	on("PUT /v1/boards/{board}", keyHolder, putBoard, "force", "dry_run"),
	on("GET /v1/boards/{board}", keyHolder, getBoard),
	on("DELETE /v1/boards/{board}", keyHolder, deleteBoard),
	on("GET /v1/boards/{board}/partitions", keyHolder, listPartitions, "period", "snapshot", "compare", "limit", "cursor"),
	on("DELETE /v1/boards/{board}/partitions/{partition}", keyHolder, deletePartition, "period"),
	on("POST /v1/boards/{board}/partitions/{partition}/close", keyHolder, closePartition, "period"),

	on("GET /v1/boards/{board}/periods", publicReader, listPeriods, "limit", "cursor"),
	on("GET /v1/boards/{board}/period", keyHolder, getPeriod, "at"),
	on("POST /v1/boards/{board}/periods/{period}/close", keyHolder, closePeriod),
	on("GET /v1/boards/{board}/snapshots", publicReader, listSnapshots, "limit", "cursor"),
	on("POST /v1/boards/{board}/snapshots", keyHolder, postSnapshot),
	on("DELETE /v1/boards/{board}/snapshots/{snapshot}", keyHolder, deleteSnapshot),

	on("PUT /v1/players/{member}", keyHolder, putPlayer),
	on("GET /v1/players/{member}", keyHolder, getPlayer),
	on("GET /v1/players/{member}/rewards", keyHolder, listRewards, "limit", "cursor"),
	on("POST /v1/players/{member}/rewards/{reward}/claim", keyHolder, postClaim),

	on("GET /v1/boards/{board}/export", keyHolder, getExport, ofTable()...),
	on("GET /v1/boards/{board}/imports/{import}", keyHolder, getImport),
	on("POST /v1/boards/{board}/imports/{import}", keyHolder, postImport),
	on("DELETE /v1/boards/{board}/imports/{import}", keyHolder, deleteImport),

	on("GET /v1/webhooks", keyHolder, listWebhooks),
	on("PUT /v1/webhooks/{webhook}", keyHolder, putWebhook),
	on("DELETE /v1/webhooks/{webhook}", keyHolder, deleteWebhook),
	on("GET /v1/jobs", keyHolder, listJobs, "limit", "cursor"),
	on("POST /v1/jobs/{job}/retry", keyHolder, retryJob),

	on("POST /v1/check", keyHolder, postCheck, "repair"),
	on("GET /v1/backup", keyHolder, getBackup),
	on("GET /v1/version", keyHolder, getVersion),
	on("GET /v1/openapi.yaml", anyone, getDescription),
	on("GET /healthz", anyone, getHealth),
	on("GET /readyz", anyone, getReadiness),
}

func on(line string, who access, serve func(*request) error, parameters ...string) route {
	method, pattern, _ := strings.Cut(line, " ")
	return route{method, pattern, who, parameters, serve, strings.Split(pattern[1:], "/")}
}

// ofTable returns a read's own parameters, and those that choose its standings.
func ofTable(own ...string) []string {
	return append(own, "partition", "period", "snapshot", "compare")
}

// maxSegments is more than any route has.
const maxSegments = 8

// match finds the route of a path as it was sent, and sets r.ids. The path is
// split before it is decoded and is never cleaned, so an id may hold anything.
func (r *request) match(path []byte) (*route, error) {
	var space [maxSegments][]byte
	segments := space[:0]
	for rest, more := bytes.CutPrefix(path, []byte("/")); more && len(segments) < maxSegments; {
		var segment []byte
		segment, rest, more = bytes.Cut(rest, []byte("/"))
		segments = append(segments, segment)
	}
	method := r.http.Method()
	if r.http.IsHead() {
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
