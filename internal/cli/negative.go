package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

var negativeNumber = regexp.MustCompile(`^-(\.?\d|inf$)`)

// allowNegatives keeps a number such as -5 from being read as a flag, by
// moving the command's arguments behind a "--".
func allowNegatives(root *cobra.Command, args []string) []string {
	if !slices.ContainsFunc(args, negativeNumber.MatchString) {
		return args
	}
	cmd, _, err := root.Find(args[:1])
	if err != nil || cmd == root {
		return args
	}
	flags, plain := []string{args[0]}, []string{"--"}
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			return slices.Concat(flags, plain, rest[1:])
		case arg == "-" || !strings.HasPrefix(arg, "-") || negativeNumber.MatchString(arg):
			plain = append(plain, arg)
		case !awaitsValue(cmd, arg):
			flags = append(flags, arg)
		case len(rest) == 1:
			return append(flags, arg) // for the parser to say that the value is missing
		default:
			flags, rest = append(flags, arg, rest[1]), rest[1:]
		}
	}
	return append(flags, plain...)
}

// awaitsValue reports whether arg is a flag whose value is the next argument.
func awaitsValue(cmd *cobra.Command, arg string) bool {
	flag := cmd.Flags().Lookup(strings.TrimPrefix(arg, "--"))
	if len(arg) == 2 {
		flag = cmd.Flags().ShorthandLookup(arg[1:])
	}
	return flag != nil && flag.NoOptDefVal == ""
}
