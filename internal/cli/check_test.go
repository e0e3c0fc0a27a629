package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// A sound server has no faults to show, so this one only reports some.
func TestCheckFailsWhileAFaultRemains(t *testing.T) {
	faulty := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		state := map[string]string{"false": "faults", "true": "repaired"}[r.FormValue("repair")]
		fmt.Fprintf(w, `{"tables": 1, "rows": 2, %q: ["an index lacks a row"]}`, state)
	}))
	defer faulty.Close()
	sh := shell{t: t, env: map[string]string{"LAUREL_URL": faulty.URL}}
	sh.fails("found 1 fault", "check")
	sh.fails("found 1 fault", "check", "--json")
	sh.prints("repaired: an index lacks a row\nChecked 2 entries in 1 table: 0 faults.\n", "check", "--repair")
}
