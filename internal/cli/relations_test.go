package cli

import "testing"

func TestPlayerCommands(t *testing.T) {
	s := newShell(t)
	s.apply(`{id: arena}`)
	s.ok("submit", "arena", "ann", "5", "--at", "2020-01-03T12:00:00Z")
	s.ok("submit", "arena", "bob", "9")

	s.says("ann now lists bob.", "friends", "add", "ann", "bob")
	s.prints("\nFRIEND\nbob\n", "friends", "list", "ann")
	s.says(`{"friends":[]}`, "friends", "list", "ann", "--mutual", "--json")
	s.says("Rank 2 of 2 among friends", "friends", "top", "arena", "ann")
	s.ok("friends", "remove", "ann", "bob")
	s.says("Rank 1 of 1 among friends", "friends", "top", "arena", "ann")
	s.prints("\nBOARD  RANK  OF  SCORE\narena     2   2      5\n", "ranks", "ann")

	s.says("Added 2 new members to vip.", "segments", "add", "vip", "ann", "bob")
	s.ok("segments", "add", "online", "bob", "cy", "--ttl", "1d")
	s.prints("\nMEMBER\nbob\n", "segments", "members", "vip", "--and", "online")
	s.prints("\n3\n", "segments", "members", "vip", "--or", "online", "--count")
	s.ok("segments", "remove", "vip", "bob")
	s.ok("segments", "delete", "online")
	s.prints("\nSEGMENT  MEMBERS\nvip            1\n", "segments")
	s.says("1  bob\nDrawn from 1 candidate at ", "draw", "d", "--count", "1", "--board", "arena", "--top", "1")
	s.says(`"winners":["bob"]`, "draw", "d", "--json")

	s.ok("recent", "ann", "maps", "dust")
	s.says("dust  2", "recent", "ann", "maps")

	s.says("Days begin in Asia/Shanghai", "timezone", "Asia/Shanghai")
	s.says("Checked in.", "checkin", "ann", "--at", "2020-01-01T16:00:00Z")
	s.prints("\nDAY\n2020-01-02\nThe streak is 0 days; the longest is 1, of 1 in all.\n", "checkins", "ann", "--month", "2020-01")
	s.prints("\nDAY\n2020-01-02\n2020-01-03\n", "activity", "ann", "--from", "2020-01-01", "--to", "2020-01-31")
	s.says("2020-01-01  2020-01-31       1\n1 active player from", "activity", "--from", "2020-01-01", "--to", "2020-01-31", "--by", "month")
	s.prints("\nFROM        PLAYERS      +1    +2\n2020-01-02        1  100.0%  0.0%\n2020-01-03        0\n",
		"retention", "--from", "2020-01-02", "--to", "2020-01-03", "--after", "1,2")
}
