package httpapi

import (
	"net/http"

	"github.com/laurel/laurel/internal/console"
)

// servePage answers for the console and the embed page, which are not part of
// the API, and reports whether the path is one of theirs.
func (r *request) servePage(path string) bool {
	if !r.http.IsGet() && !r.http.IsHead() {
		return false
	}
	header := &r.http.Response.Header
	if path == "/" || path == "/console" {
		header.Set("Location", "console/") // relative, so that a proxy may add a prefix
		header.SetStatusCode(http.StatusFound)
		return true
	}
	file := console.Find(path)
	if file == nil {
		return false
	}
	setHeaders(r.http, http.StatusOK, file.ContentType)
	header.Set("Cache-Control", "no-cache")
	header.Set("Content-Security-Policy", file.Policy)
	header.Set("ETag", file.ETag)
	if r.hasCopy([]byte(file.ETag)) {
		header.SetStatusCode(http.StatusNotModified)
	} else {
		r.http.Response.SetBodyRaw(file.Body)
	}
	return true
}
