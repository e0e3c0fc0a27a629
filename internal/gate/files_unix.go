//go:build unix

package gate

import (
	"math"
	"syscall"
)

// openFileLimit returns the soft limit, which the runtime has raised as far as it goes.
func openFileLimit() int {
	files := syscall.Rlimit{Cur: math.MaxInt32}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) // it fails only for bad arguments
	return int(min(files.Cur, math.MaxInt32))
}
