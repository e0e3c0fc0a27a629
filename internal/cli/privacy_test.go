package cli

import "testing"

func TestExportingAndErasingAPlayer(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: arena}")
	sh.ok("submit", "arena", "a/n", "5")
	sh.fails("add --yes", "erase-player", "a/n")
	sh.says(`"member":"a/n","score":5`, "export-player", "a/n")
	sh.says("Erased a/n.", "erase-player", "a/n", "--yes")
	sh.says(`"boards":[]`, "export-player", "a/n")
}
