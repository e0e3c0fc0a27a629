package cli

import "testing"

func TestGuildsAndBans(t *testing.T) {
	sh := newShell(t)
	const boards = "{id: guilds, source: {boards: [1, 2], by: group}}, {id: 1}, {id: 2}"
	sh.apply(boards)
	sh.piping("boards: ["+boards+"]").says("guilds  unchanged", "apply", "-")
	sh.ok("submit", "1", "ann", "5")
	sh.ok("submit", "2", "bob", "2")
	sh.prints("MEMBER\nann\nbob\n", "group", "red", "--add", "ann", "--add", "bob", "--add", "cy", "--remove", "cy")
	sh.says("red         7", "top", "guilds")

	sh.says("Banned ann until", "ban", "ann", "--for", "7d", "--reason", "speed")
	sh.says("speed", "bans")
	sh.says("red         2", "top", "guilds")
	sh.fails("is banned", "submit", "1", "ann", "6")
	sh.fails("not banned", "unban", "anne")
	sh.ok("unban", "ann")
	sh.says("red         7", "top", "guilds")
}
