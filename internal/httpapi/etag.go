package httpapi

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"net/http"

	"github.com/zeebo/xxh3"
)

// tagReply lets a poller revalidate the reply that has just been made. The tag is a hash
// of the body itself, so it cannot be stale, and every node gives the same one.
func (r *request) tagReply() {
	reply := &r.http.Response
	if reply.IsBodyStream() {
		return
	}
	var sum [8]byte
	binary.BigEndian.PutUint64(sum[:], xxh3.Hash(reply.Body()))
	var space [2 + 2*len(sum)]byte
	tag := append(hex.AppendEncode(append(space[:0], '"'), sum[:]), '"')

	// A cache may keep the reply, but must ask before each use.
	caching := "private, no-cache"
	if r.caller.Anonymous() {
		caching = "no-cache"
	}
	reply.Header.SetCanonical([]byte("Cache-Control"), []byte(caching))
	reply.Header.SetCanonical([]byte("Etag"), tag)

	if r.hasCopy(tag) {
		reply.SetStatusCode(http.StatusNotModified)
		reply.ResetBody()
	}
}

// hasCopy reports whether the caller holds the reply with a tag. The header
// may be a list, and a proxy that compresses puts W/ before a tag.
func (r *request) hasCopy(tag []byte) bool {
	known := r.http.Request.Header.Peek("If-None-Match")
	return bytes.Contains(known, tag) || string(known) == "*"
}
