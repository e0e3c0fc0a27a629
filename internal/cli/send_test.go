package cli

import (
	"strings"
	"testing"
)

func TestSend(t *testing.T) {
	sh := newShell(t)
	sh.apply(`{id: spent, operator: add, fields: [{name: total, decimals: 2}], feed: [{event: buy, fields: {total: data.price * data.count}}]},
		{id: orders, operator: add, feed: [{event: buy, fields: {score: 1}}]}`)
	one := []string{"send", "buy", "ann", `{"price": 19.99, "count": 3}`, "--id", "o1"}
	sh.prints(`
BOARD   MEMBER  OUTCOME
orders  ann     applied
spent   ann     applied
`, one...)
	sh.says("duplicate", one...)
	sh.says("No board's feed", "send", "sell", "ann")
	sh.fails(`board "spent": the formula for field "total": data.price is missing`, "send", "buy", "bob")
	sh.fails("is not JSON", "send", "buy", "bob", "price=1")

	const line = `{"type":"buy","member":"ann","data":{"price":0.01,"count":1}}`
	sh.piping(line+"\n\n{\"type\":\"buy\"}\n").fails("no event was sent: line 3: member is missing", "send", "-")
	file := tempFile(t, "events.jsonl", "\uFEFF"+line+"\r\n\r\n"+line+"\r\n"+`{"type":"sell","member":"ann"}`)
	sh.says("Sent 3 events: 2 applied, 0 duplicate, 1 taken by no feed, 0 refused.", "send", file)
	sh.says(`"duplicate":2`, "send", file, "--json")
	sh.says("59.99", "rank", "spent", "ann")
	sh.says("2 applied", "send", file, "--again")
	sh.says("60.01", "rank", "spent", "ann")
	sh.piping("\n"+`{"type":"buy","member":"cy"}`).fails(`line 2: board "spent"`, "send", "-")
}

func TestSendSplitsWhatIsTooMuchWork(t *testing.T) {
	sh := newShell(t)
	sh.apply(`{id: chat, operator: add, feed: [{event: say, fields: {score: "len(` + strings.Repeat("trim(", 40) + `data.text` + strings.Repeat(")", 41) + `"}}]}`)
	line := `{"type":"say","member":"ann","data":{"text":"` + strings.Repeat("x", 1000) + "\"}}\n"
	sh.piping(strings.Repeat(line, 700)).says("700 applied", "send", "-")
	sh.says("700000", "rank", "chat", "ann")
}
