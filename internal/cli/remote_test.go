package cli

import (
	"path/filepath"
	"testing"

	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
	"github.com/laurel/laurel/internal/testserver"
)

func TestLocalAdminKeyStaysOnThisMachine(t *testing.T) {
	dir := filepath.Dir(tempFile(t, server.AdminKeyFile, "secret\n"))
	for url, want := range map[string]string{
		"http://127.0.0.1:7380":             "secret",
		"http://localhost":                  "secret",
		"http://[::1]:1":                    "secret",
		"https://laurel.example":            "",
		"http://localhost.example":          "",
		"http://127.0.0.1.example":          "",
		"http://127.0.0.1:1@laurel.example": "",
	} {
		for _, fromEnv := range []string{"", "secret"} {
			r := remote{url: url, dataDir: dir, getenv: func(string) string { return fromEnv }}
			if key, err := r.findKey(); err != nil || key != want {
				t.Errorf("%s would get the key %q; error: %v", url, key, err)
			}
		}
	}
}

func TestWrongServerOrKeyIsExplained(t *testing.T) {
	sh := newShell(t)
	sh.fails("does not accept the key from --key", "boards", "--key", "wrong")
	delete(sh.env, "LAUREL_KEY")
	sh.fails("has no admin.key", "boards", "--data", t.TempDir())
	sh.ok("boards", "--data", filepath.Dir(tempFile(t, server.AdminKeyFile, servertest.AdminKey)))

	addr, err := testserver.FreeAddr()
	if err != nil {
		t.Fatal(err)
	}
	sh.fails("start one with `laurel serve`", "boards", "--url", "http://"+addr, "--retry-for", "0")
}

func TestFlagsComeFromTheEnvironment(t *testing.T) {
	sh := newShell(t)
	sh.env["LAUREL_DRY_RUN"] = "true"
	file := sh.piping("boards: [{id: b}]")
	file.says("would be created", "apply", "-")
	file.says("b      created", "apply", "-", "--dry-run=false")
	sh.env["LAUREL_LIMIT"] = "many"
	sh.fails("LAUREL_LIMIT", "top", "b")
}

func TestBoardNamesComplete(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: arena, title: The arena}, {id: archery}, {id: golf}")
	sh.prints("archery\narena\tThe arena\n:4\n", "__complete", "top", "ar")
}
