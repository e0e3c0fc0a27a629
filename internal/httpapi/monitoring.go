package httpapi

import (
	"cmp"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/metrics"
)

var monitoringRoutes = []route{
	on("GET /metrics", access.Reader, getMetrics),
	on("GET /v1/stats", access.Reader, getStats),
	on("GET /debug/pprof/{profile}", access.Admin, getProfiling, "seconds", "debug"),
}

var unroutedMeter = metrics.NewRoute("none", metrics.Other)

// meterOf counts as traffic only what games and players ask.
func meterOf(line string, role access.Role) *metrics.Route {
	method, path, _ := strings.Cut(line, " ")
	traffic := metrics.Write
	switch {
	case role == access.Admin, !strings.HasPrefix(path, "/v1/"), path == "/v1/stats":
		traffic = metrics.Other
	case method == http.MethodGet, role == access.Anonymous:
		traffic = metrics.Read
	}
	return metrics.NewRoute(line, traffic)
}

func getMetrics(r *request) error {
	setHeaders(r.http, http.StatusOK, metrics.ContentType)
	return r.service.WriteMetrics(r.ctx, r.caller, r.http)
}

func getStats(r *request) error {
	samples, err := r.service.Stats(r.caller)
	items := make([]object, len(samples))
	for i, s := range samples {
		items[i] = object{
			"at": s.At.UTC().Truncate(time.Millisecond), "reads": math.Round(s.Reads), "writes": math.Round(s.Writes),
			"p50_ms": milliseconds(s.P50), "p99_ms": milliseconds(s.P99),
		}
	}
	return r.sendValue(object{"samples": items}, err)
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

const defaultProfileSeconds = 10

func getProfiling(r *request) error {
	seconds, secondsErr := r.query.integer("seconds", defaultProfileSeconds)
	debug, debugErr := r.query.integer("debug", 0)
	if err := cmp.Or(secondsErr, debugErr); err != nil {
		return err
	}
	setHeaders(r.http, http.StatusOK, "application/octet-stream")
	// As a context, r.http ends when a shutdown begins, which cuts a recording short.
	return r.service.WriteRuntimeProfile(r.http, r.caller, string(r.ids[0]), seconds, debug, r.http)
}
