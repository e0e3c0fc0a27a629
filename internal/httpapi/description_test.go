package httpapi

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/laurel/laurel/internal/access"
)

var spec = sync.OnceValue(func() *openapi3.T { return must(openapi3.NewLoader().LoadFromData(must(description()))) })

// succeeded holds the operations whose success has been held against the description.
var succeeded sync.Map

func TestMain(m *testing.M) {
	code := m.Run()
	narrowed := slices.ContainsFunc([]string{"run", "skip", "list", "fuzzworker"}, func(name string) bool {
		f := flag.Lookup("test." + name)
		return f.Value.String() != f.DefValue
	})
	complete := code == 0 && !narrowed
	for _, route := range routes {
		if _, ok := succeeded.Load(route.method + " " + route.pattern); complete && !ok {
			fmt.Println("FAIL: no test got a successful reply from", route.method, route.pattern)
			code = 1
		}
	}
	os.Exit(code)
}

func TestDescriptionAndRoutesAgree(t *testing.T) {
	if err := spec().Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	summarize := func(line string, who string, parameters []string) string {
		return fmt.Sprint(line, " access ", who, slices.Sorted(slices.Values(parameters)))
	}
	described := map[string]bool{}
	for pattern, item := range spec().Paths.Map() {
		for method, op := range item.Operations() {
			var parameters []string
			for _, p := range slices.Concat(item.Parameters, op.Parameters) {
				if p.Value.In == openapi3.ParameterInQuery {
					parameters = append(parameters, p.Value.Name)
				}
			}
			described[summarize(method+" "+pattern, describedAccess(op), parameters)] = true
			if op.Extensions["x-complexity"] == nil {
				t.Errorf("%s %s states no complexity", method, pattern)
			}
		}
	}
	for _, route := range routes {
		summary := summarize(route.method+" "+route.pattern, securityOf(route), route.parameters)
		if !described[summary] {
			t.Errorf("served but not described: %s", summary)
		}
		delete(described, summary)
	}
	for summary := range described {
		t.Errorf("described but not served: %s", summary)
	}
}

func describedAccess(op *openapi3.Operation) string {
	switch {
	case op.Security == nil:
		return "key"
	case len(*op.Security) == 0:
		return "none"
	}
	return "optional"
}

// describedRoute finds req in the description, apart from the router under test.
func describedRoute(req *http.Request) (*routers.Route, map[string]string) {
	got := strings.Split(req.URL.EscapedPath(), "/")
	for _, pattern := range spec().Paths.InMatchingOrder() {
		item := spec().Paths.Value(pattern)
		ids := map[string]string{}
		fits := slices.EqualFunc(strings.Split(pattern, "/"), got, func(want, got string) bool {
			if name, ok := strings.CutPrefix(want, "{"); ok {
				ids[strings.TrimSuffix(name, "}")], _ = url.PathUnescape(got)
				return got != ""
			}
			return want == got
		})
		if op := item.GetOperation(req.Method); fits && op != nil {
			return &routers.Route{Spec: spec(), Path: pattern, PathItem: item, Method: req.Method, Operation: op}, ids
		}
	}
	return nil, nil
}

// conform holds a reply against the description, and its request too if the server took all of it.
func conform(t testing.TB, req *http.Request, sent string, got reply) {
	t.Helper()
	route, ids := describedRoute(req)
	if route == nil {
		if req.Method != http.MethodHead {
			conformJSON(t, spec().Components.Schemas["Problem"], got.body)
		}
		return
	}
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true, SkipSettingDefaults: true}
	input := &openapi3filter.RequestValidationInput{Request: req, PathParams: ids, Route: route, Options: options}
	if got.status < 300 {
		succeeded.Store(route.Method+" "+route.Path, true)
		req.Body, req.GetBody = io.NopCloser(strings.NewReader(strings.TrimPrefix(sent, "\uFEFF"))), nil
		options.ExcludeRequestBody = strings.Contains(got.body, `"code":"invalid"`)
		if err := openapi3filter.ValidateRequest(t.Context(), input); err != nil {
			t.Errorf("%s %s was taken, against the description: %v", req.Method, req.URL, err)
		}
	}
	if kind := got.header.Get("Content-Type"); kind == "application/jsonl" {
		for line := range strings.Lines(got.body) {
			conformJSON(t, route.Operation.Responses.Status(got.status).Value.Content[kind].Schema, line)
		}
		return
	}
	options.ExcludeResponseBody = !strings.Contains(got.header.Get("Content-Type"), "json")
	err := openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: got.status, Header: got.header, Body: io.NopCloser(strings.NewReader(got.body)), Options: options,
	})
	if err != nil {
		t.Errorf("the reply to %s %s is not as described: %v", req.Method, req.URL, err)
	}
}

func conformJSON(t testing.TB, schema *openapi3.SchemaRef, text string) {
	t.Helper()
	var value any
	err := json.Unmarshal([]byte(text), &value)
	if err == nil {
		err = schema.Value.VisitJSON(value)
	}
	if err != nil {
		t.Errorf("%s is not as described: %v", text, err)
	}
}

func securityOf(rt route) string {
	switch {
	case rt.unguarded:
		return "none"
	case rt.role == access.Anonymous:
		return "optional"
	}
	return "key"
}
