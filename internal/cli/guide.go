package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/demo"
	"github.com/laurel/laurel/internal/server"
)

// demoGuide says what to try on a running demo, in lines that can be pasted.
func demoGuide(url, adminKey string, config server.Config) string {
	var out strings.Builder
	out.WriteString("\nThe demo is running, with simulated players. Try it from another terminal")
	if config.AdminKey != "" {
		out.WriteString(",\nwith your admin key in LAUREL_ADMIN_KEY")
	}
	out.WriteString(":\n\n")

	program := invocation()
	if dir, err := os.Getwd(); err == nil {
		fmt.Fprintf(&out, "  cd %s\n", shellWord(dir))
	}
	flags := "--data " + shellWord(config.DataDir)
	if url != client.DefaultURL {
		flags += " --url " + shellWord(url)
	}
	for _, command := range []string{
		"top " + demo.Arena,
		"submit " + demo.Arena + " you 2500",
		"rank " + demo.Arena + " you --around 3",
		"history " + demo.Arena + " you",
		"top " + demo.Cup + " --period previous",
		"top " + demo.Treasure + " --partition " + demo.Realm,
		"boards",
	} {
		fmt.Fprintf(&out, "  %s %s %s\n", program, command, flags)
	}
	link := url + "/console/"
	if config.AdminKey == "" { // a key that was given may open other servers too
		link += "#key=" + adminKey
	}
	fmt.Fprintf(&out, "\nOr open the console:\n\n  %s\n\nCtrl-C stops the server.\n\n", link)
	return out.String()
}

// invocation returns the way to run this program again from the same directory.
func invocation() string {
	_, err := os.Stat("cmd/laurel")
	if builtByGoRun := strings.Contains(filepath.ToSlash(os.Args[0]), "/go-build"); builtByGoRun && err == nil {
		return "go run ./cmd/laurel"
	}
	return shellWord(os.Args[0])
}

var plainWord = regexp.MustCompile(`^[\w./:+-]+$`)

func shellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS != "windows":
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	case strings.Contains(word, " "):
		return `"` + word + `"`
	default:
		return word
	}
}
