package httpapi

import (
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/metrics"
)

type route struct {
	method, pattern string
	// role is the least that a caller needs; Anonymous is enough only on a public board. It
	// lets the door refuse before it reads a body, and the service has the last word.
	role access.Role
	// own also admits the token of the player whom the path names.
	own bool
	// unguarded routes serve no data, so they take no key and need no service.
	unguarded bool
	// parameters are the names that the query may hold.
	parameters []string
	serve      func(*request) error

	segments []string
	meter    *metrics.Route
}

// routes is searched in order, so the busiest come first. GET also serves HEAD.
var routes = slices.Concat(
	coreRoutes,
	groupRoutes,
	banRoutes,
	eventRoutes,
	reviewRoutes,
	accessRoutes,
	auditRoutes,
	distributionRoutes,
	friendRoutes,
	segmentRoutes,
	drawRoutes,
	activityRoutes,
	recentRoutes,
	topicRoutes,
	watchRoutes,
	monitoringRoutes,
	consoleRoutes,
	privacyRoutes,
)

var coreRoutes = []route{
	on("GET /v1/boards/{board}/members/{member}", access.Anonymous, getMember, ofTable("include")...),
	on("GET /v1/boards/{board}/members/{member}/around", access.Anonymous, getAround, ofTable("include", "radius")...),
	on("GET /v1/boards/{board}/entries", access.Anonymous, getEntries, ofTable("include", "limit", "offset", "cursor", "min", "max", "tier")...),
	on("POST /v1/boards/{board}/scores", access.Writer, postScore),
	on("POST /v1/boards/{board}/scores/batch", access.Writer, postBatch, "dry_run"),
	on("DELETE /v1/boards/{board}/members/{member}", access.Writer, deleteMember, "partition", "period"),
	on("POST /v1/boards/{board}/lookup", access.Anonymous, postLookup, ofTable("include")...),
	on("GET /v1/boards/{board}/count", access.Anonymous, getCount, ofTable("min", "max")...),
	on("GET /v1/boards/{board}/rank", access.Anonymous, getRank, ofTable("score")...),
	onOwn("GET /v1/boards/{board}/members/{member}/history", access.Reader, getHistory, "partition", "limit"),

	on("GET /v1/boards", access.Reader, listBoards, "limit", "cursor"),
	on("PUT /v1/boards", access.Admin, putBoards, "force", "dry_run"),
	on("PUT /v1/boards/{board}", access.Admin, putBoard, "force", "dry_run"),
	on("GET /v1/boards/{board}", access.Reader, getBoard),
	on("DELETE /v1/boards/{board}", access.Admin, deleteBoard),
	on("GET /v1/boards/{board}/partitions", access.Reader, listPartitions, "period", "snapshot", "compare", "limit", "cursor"),
	on("DELETE /v1/boards/{board}/partitions/{partition}", access.Admin, deletePartition, "period"),
	on("POST /v1/boards/{board}/partitions/{partition}/close", access.Admin, closePartition, "period"),

	on("GET /v1/boards/{board}/periods", access.Anonymous, listPeriods, "limit", "cursor"),
	on("GET /v1/boards/{board}/period", access.Reader, getPeriod, "at"),
	on("POST /v1/boards/{board}/periods/{period}/close", access.Admin, closePeriod),
	on("GET /v1/boards/{board}/snapshots", access.Anonymous, listSnapshots, "limit", "cursor"),
	on("POST /v1/boards/{board}/snapshots", access.Admin, postSnapshot),
	on("DELETE /v1/boards/{board}/snapshots/{snapshot}", access.Admin, deleteSnapshot),

	on("PUT /v1/players/{member}", access.Writer, putPlayer),
	on("GET /v1/players/{member}", access.Reader, getPlayer),
	onOwn("GET /v1/players/{member}/rewards", access.Reader, listRewards, "limit", "cursor"),
	onOwn("POST /v1/players/{member}/rewards/{reward}/claim", access.Writer, postClaim),

	on("GET /v1/boards/{board}/export", access.Reader, getExport, ofTable()...),
	on("GET /v1/boards/{board}/imports/{import}", access.Writer, getImport),
	on("POST /v1/boards/{board}/imports/{import}", access.Writer, postImport),
	on("DELETE /v1/boards/{board}/imports/{import}", access.Writer, deleteImport),

	on("GET /v1/webhooks", access.Admin, listWebhooks),
	on("PUT /v1/webhooks/{webhook}", access.Admin, putWebhook),
	on("DELETE /v1/webhooks/{webhook}", access.Admin, deleteWebhook),
	on("GET /v1/jobs", access.Admin, listJobs, "limit", "cursor"),
	on("POST /v1/jobs/{job}/retry", access.Admin, retryJob),

	on("POST /v1/check", access.Admin, postCheck, "repair"),
	on("GET /v1/backup", access.Admin, getBackup),
	on("GET /v1/version", access.Reader, getVersion),
	unguarded("GET /v1/openapi.yaml", getDescription),
	unguarded("GET /healthz", getHealth),
	unguarded("GET /readyz", getReadiness),
}

func on(line string, role access.Role, serve func(*request) error, parameters ...string) route {
	method, pattern, _ := strings.Cut(line, " ")
	return route{method: method, pattern: pattern, role: role, parameters: parameters, serve: serve, segments: strings.Split(pattern[1:], "/"), meter: meterOf(line, role)}
}

// onOwn is on for a route that a player may call about themselves.
func onOwn(line string, role access.Role, serve func(*request) error, parameters ...string) route {
	rt := on(line, role, serve, parameters...)
	rt.own = true
	return rt
}

func unguarded(line string, serve func(*request) error) route {
	rt := on(line, access.Anonymous, serve)
	rt.unguarded = true
	return rt
}

// ofTable returns a read's own parameters, and those that choose its standings.
func ofTable(own ...string) []string {
	return append(own, "partition", "period", "snapshot", "compare")
}
