package httpapi

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestPartsMergeAndRefuseRepeats(t *testing.T) {
	parts := fstest.MapFS{
		"openapi/api.yaml":    {Data: []byte("tags: [a]\npaths: {/x: {get: {summary: one}}}")},
		"openapi/access.yaml": {Data: []byte("tags: [b]\npaths: {/x: {put: {summary: two}}}")},
	}
	if got, want := string(must(mergeParts(parts))), "tags: [a, b]\npaths: {/x: {get: {summary: one}, put: {summary: two}}}\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	parts["openapi/more.yaml"] = &fstest.MapFile{Data: []byte("paths: {/x: {get: {summary: three}}}")}
	if _, err := mergeParts(parts); err == nil || !strings.Contains(err.Error(), "more.yaml: line 1: /paths//x/get/summary") {
		t.Errorf("a repeated operation gave %v", err)
	}
}
