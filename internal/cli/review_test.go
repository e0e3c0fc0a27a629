package cli

import (
	"strings"
	"testing"
)

func TestSignReviewAndCorrect(t *testing.T) {
	sh := newShell(t)
	sh.apply("{id: b, operator: add, period: {every: manual}, guard: {signed: true, max_jump: 100}}")
	old := strings.TrimSpace(sh.ok("secret", "b"))
	sh.prints("a secret of my own\n", "secret", "b", "--rotate", "--new-secret", "a secret of my own", "--overlap", "1h")
	sh.fails("only signed scores", "submit", "b", "ann", "5")
	sh.says("held: ann is not ranked", "submit", "b", "ann", "500", "--meta", `{"a": "<"}`, "--board-secret", old)
	sh.says("in review", "close", "b", "1")
	sh.says("rank 1 of 1 in period 1", "correct", "b", "ann", "-7", "--period", "1", "--reason", "penalty")

	review := strings.Fields(strings.Split(sh.ok("review", "b"), "\n")[1])[0]
	sh.prints("The score 500 of ann on b is approved.\n", "review", "approve", review)
	sh.fails("may have been settled", "review", "discard", review)
	sh.prints("Closed period 1, with 1 entry.\n", "close", "b", "1")
	sh.says("493", "top", "b", "--period", "1")
}
