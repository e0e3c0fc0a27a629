package testserver

import (
	"cmp"
	"os"
	"strconv"
	"testing"
)

// Rounds says how often a random test runs, each time with a new seed: once,
// unless LAUREL_TEST_ROUNDS asks for more.
func Rounds(t testing.TB) int {
	t.Helper()
	rounds, err := strconv.Atoi(cmp.Or(os.Getenv("LAUREL_TEST_ROUNDS"), "1"))
	if err != nil || rounds < 1 {
		t.Fatal("LAUREL_TEST_ROUNDS must be a whole number from 1 up")
	}
	return rounds
}
