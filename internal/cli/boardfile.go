package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/limit"
)

const boardFileForm = "the file must hold one key, boards, with a list of boards that each have an id"

// boardSpec is one board of a file. Only the server judges its definition.
type boardSpec struct {
	id         string
	definition json.RawMessage
}

// openInput opens a file, or standard input for "-".
func openInput(cmd *cobra.Command, path string) (io.ReadCloser, error) {
	if path != "-" {
		return os.Open(path)
	}
	// Through a pipe, a signal can end a read that waits for input.
	ctx := cmd.Context()
	in, feed := io.Pipe()
	context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(feed, cmd.InOrStdin())
		feed.CloseWithError(err)
	}()
	return in, nil
}

func readBoardFile(cmd *cobra.Command, path string) ([]boardSpec, error) {
	in, err := openInput(cmd, path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	boards, err := parseBoardFile(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return boards, nil
}

func parseBoardFile(in io.Reader) ([]boardSpec, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), limit.BodyBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > limit.BodyBytes:
		return nil, fmt.Errorf("the file is over %d MiB: split it", limit.BodyBytes>>20)
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("the file is not UTF-8 text: save it as UTF-8")
	case !json.Valid(text):
		if text, err = yamlToJSON(text); err != nil {
			return nil, err
		}
	}

	var file map[string]json.RawMessage
	if json.Unmarshal(text, &file) != nil {
		return nil, errors.New(boardFileForm)
	}
	for key := range file {
		if key != "boards" {
			return nil, fmt.Errorf("unknown key %q: %s", key, boardFileForm)
		}
	}
	var definitions []json.RawMessage
	if json.Unmarshal(file["boards"], &definitions) != nil || definitions == nil {
		return nil, errors.New(boardFileForm)
	}
	return identify(definitions)
}

func identify(definitions []json.RawMessage) ([]boardSpec, error) {
	var boards []boardSpec
	seen := map[string]bool{}
	for i, definition := range definitions {
		var named struct{ ID client.Number } // which takes a string, or a number's digits
		if json.Unmarshal(definition, &named) != nil || named.ID == "" {
			return nil, fmt.Errorf("board %d of the list has no id: %s", i+1, boardFileForm)
		}
		id := string(named.ID)
		if seen[id] {
			return nil, fmt.Errorf("board %q is defined twice: keep one definition", id)
		}
		seen[id] = true
		boards = append(boards, boardSpec{id: id, definition: definition})
	}
	return boards, nil
}

func yamlToJSON(text []byte) ([]byte, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty: " + boardFileForm)
	} else if err != nil {
		return nil, fmt.Errorf("it is neither JSON nor YAML (%w): look for tabs in the indentation, no-break spaces, // comments or ``` lines", err)
	}
	for {
		var further any
		if err := decoder.Decode(&further); errors.Is(err, io.EOF) {
			break
		} else if err != nil || further != nil {
			return nil, errors.New("the file goes on after its first YAML document: put all boards in one list")
		}
	}
	// A plain decoding refuses repeated keys, and aliases that loop or explode.
	if err := document.Decode(new(any)); err != nil {
		return nil, err
	}
	value, err := jsonValue(document.Content[0], "")
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// textKeys hold text even where YAML sees a number, as in `id: 007` or `title: 2048`.
var textKeys = map[string]bool{
	"id": true, "title": true, "name": true, "redis_key": true, "grace": true,
	"boards": true, "divisions": true, "segment": true,
}

// jsonValue converts the value of key, and keeps the digits of numbers as they are written.
func jsonValue(node *yaml.Node, key string) (any, error) {
	switch node.Kind {
	case yaml.AliasNode:
		return jsonValue(node.Alias, key)
	case yaml.MappingNode:
		var members map[string]yaml.Node
		err := node.Decode(&members)
		object := make(map[string]any, len(members))
		for name, member := range members {
			if err == nil {
				object[name], err = jsonValue(&member, innerKey(key, name))
			}
		}
		return object, err
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			var err error
			if list[i], err = jsonValue(item, key); err != nil {
				return nil, err
			}
		}
		return list, nil
	default:
		return jsonScalar(node, key), nil
	}
}

// innerKey keeps textKeys out of a grant, which is the game's own JSON: there `id: 1001` is a number.
func innerKey(outer, name string) string {
	if outer == "grant" {
		return outer
	}
	return name
}

func jsonScalar(node *yaml.Node, key string) any {
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return nil
	case textKeys[key]:
		return node.Value
	case key == "opens_at" || key == "closes_at":
		return rfc3339(node.Value, "Z") // YAML's times are in UTC unless they say otherwise
	case key == "start":
		return rfc3339(node.Value, "") // its schedule has a time zone
	case tag == "!!bool":
		return strings.EqualFold(node.Value, "true")
	case tag == "!!int" || tag == "!!float":
		return client.Number(barePoint.ReplaceAllString(strings.TrimPrefix(strings.ReplaceAll(node.Value, "_", ""), "+"), "${1}0.$2"))
	default:
		return node.Value
	}
}

var (
	barePoint = regexp.MustCompile(`^(-?)\.(\d)`)
	yamlTime  = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[Tt ]+(\d\d:\d\d:\d\d(?:\.\d+)?) *(Z|[+-]\d\d:\d\d)?)?$`)
)

// rfc3339 respells a YAML time, with the given zone if it names none. It leaves other text for the server to judge.
func rfc3339(text, zone string) string {
	parts := yamlTime.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	return parts[1] + "T" + cmp.Or(parts[2], "00:00:00") + cmp.Or(parts[3], zone)
}
