package cli

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/laurel/laurel/internal/server"
	"github.com/laurel/laurel/internal/server/servertest"
	"github.com/laurel/laurel/internal/testserver"
)

const repository = "../../"

var (
	codeBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	quotedWord = regexp.MustCompile(`'[^']*'|\S+`)
)

func manualPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// TestRecipes applies each recipe's boards, runs its commands, and compares what the last one prints.
func TestRecipes(t *testing.T) {
	laurel := servertest.Start(t, func(c *server.Config) { c.RESPAddr = "127.0.0.1:0" })
	for _, recipe := range strings.Split(manualPage(t, repository+"docs/recipes.md"), "\n## ")[1:] {
		title, _, _ := strings.Cut(recipe, "\n")
		t.Run(title, func(t *testing.T) {
			const oldRedis = "redis://old-redis:6379"
			if strings.Contains(recipe, oldRedis) {
				recipe = strings.ReplaceAll(recipe, oldRedis, testserver.Standalone(testserver.Redis).For(t).URL())
			}
			recipe = strings.ReplaceAll(recipe, "-p 7379", "-u redis://:"+servertest.AdminKey+"@"+laurel.RESPAddr())
			blocks := codeBlock.FindAllStringSubmatch(recipe, -1)
			if len(blocks) != 3 {
				t.Fatal("a recipe has three blocks: boards, commands and output")
			}
			s := shell{t: t, env: map[string]string{"LAUREL_URL": laurel.URL(), "LAUREL_KEY": servertest.AdminKey}}
			s.piping(blocks[0][2]).ok("apply", "-")
			var printed string
			for line := range strings.Lines(blocks[1][2]) {
				printed = s.follow(line)
			}
			if want := blocks[2][2]; !strings.HasPrefix(printed, want) {
				t.Errorf("it printed\n%swant\n%s", printed, want)
			}
		})
	}
}

// follow runs a line of a recipe, and returns what laurel prints.
func (s shell) follow(line string) string {
	words := quotedWord.FindAllString(line, -1)
	for i := range words {
		words[i] = strings.Trim(words[i], "'")
	}
	switch words[0] {
	case "laurel":
		return s.ok(words[1:]...)
	case "redis-cli":
		opts, err := redis.ParseURL(words[2])
		if err != nil {
			s.t.Fatal(err)
		}
		var command []any
		for _, word := range words[3:] {
			command = append(command, word)
		}
		c := redis.NewClient(opts)
		defer c.Close()
		if err := c.Do(s.t.Context(), command...).Err(); err != nil {
			s.t.Fatal(line, err)
		}
	case "export": // the key is in the address already
	default:
		s.t.Fatalf("cannot run %q", line)
	}
	return ""
}

func TestManualListsEveryCommand(t *testing.T) {
	page, s := manualPage(t, repository+"docs/cli.md"), shell{t: t}
	commands := regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Z]`).FindAllStringSubmatch(s.ok("--help"), -1)
	if len(commands) == 0 {
		t.Fatal("the help lists no commands")
	}
	for _, command := range commands {
		if name := command[1]; name != "help" && !regexp.MustCompile("`"+name+"[ `]").MatchString(page) {
			t.Errorf("docs/cli.md lacks %s", name)
		}
	}
}

func TestManualListsEveryRoute(t *testing.T) {
	reply, err := http.Get(servertest.Start(t).URL() + "/v1/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	var description struct{ Paths map[string]map[string]any }
	if err := json.NewDecoder(reply.Body).Decode(&description); err != nil || len(description.Paths) == 0 {
		t.Fatal("no routes", err)
	}
	page := strings.NewReplacer("{b}", "/v1/boards/{board}", "{p}", "/v1/players/{member}").Replace(manualPage(t, repository+"docs/http.md"))
	for path, operations := range description.Paths {
		delete(operations, "parameters")
		for method := range operations {
			// A row may start with several methods of one path.
			route := "`" + strings.ToUpper(method) + "(`, `[A-Z]+)* " + regexp.QuoteMeta(path) + "[?`]"
			if !regexp.MustCompile(route).MatchString(page) {
				t.Errorf("docs/http.md lacks %s %s", method, path)
			}
		}
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	var (
		link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
		heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
		punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	)
	prose := func(path string) string { return codeBlock.ReplaceAllString(manualPage(t, path), "") }
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md", "examples/*/*.md"} {
		pages, _ := filepath.Glob(repository + pattern)
		for _, page := range pages {
			for _, found := range link.FindAllStringSubmatch(prose(page), -1) {
				target, anchor := filepath.Join(filepath.Dir(page), found[1]), found[2]
				if found[1] == "" {
					target = page
				}
				names := func(h []string) bool {
					return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
				}
				if _, err := os.Stat(target); err != nil || anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(prose(target), -1), names) {
					t.Errorf("%s: %s leads nowhere", page, found[0][1:])
				}
			}
		}
	}
}
