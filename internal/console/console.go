// Package console holds the web console and the embed page, as web/console builds them.
package console

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"path"
	"strings"
	"sync"
)

//go:embed dist
var dist embed.FS

// contentPolicy lets a page use this server and nothing else, and run no script but its own file.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"

const (
	consolePage = "index.html"
	embedPage   = "embed.html"
)

// The system's own table of types differs between hosts.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".txt":  "text/plain; charset=utf-8",
	".svg":  "image/svg+xml",
}

// File is a reply that never changes while the server runs.
type File struct {
	Body        []byte
	ContentType string
	ETag        string
	// Policy is its Content-Security-Policy.
	Policy string
}

var files = sync.OnceValue(func() map[string]*File {
	all := map[string]*File{}
	entries, _ := dist.ReadDir("dist") // what is embedded can be read
	for _, entry := range entries {
		name := entry.Name()
		body, _ := dist.ReadFile("dist/" + name)
		hash := sha256.Sum256(body)
		file := &File{body, contentTypes[path.Ext(name)], fmt.Sprintf(`"%x"`, hash[:12]), contentPolicy}
		// Only the embed page, which never has a key, may stand in another site's frame.
		if name != embedPage {
			file.Policy += "; frame-src 'self'; frame-ancestors 'none'"
		}
		all[name] = file
	}
	return all
})

// Find returns the file at a URL's path, or nil. The embed page is the same
// for every board, so it does not tell which exist.
func Find(urlPath string) *File {
	switch dir, name := path.Split(urlPath); {
	case dir == "/console/" && name == "":
		return files()[consolePage]
	case dir == "/console/" && !strings.HasSuffix(name, ".html"):
		return files()[name]
	case dir == "/embed/" && name != "":
		return files()[embedPage]
	}
	return nil
}
