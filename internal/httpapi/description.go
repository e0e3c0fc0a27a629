package httpapi

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed openapi/*.yaml
var descriptionParts embed.FS

var description = sync.OnceValues(func() ([]byte, error) { return mergeParts(descriptionParts) })

func getDescription(r *request) error {
	text, err := description()
	if err != nil {
		return err
	}
	setHeaders(r.http, http.StatusOK, "application/yaml")
	r.http.Response.SetBodyRaw(text)
	return nil
}

// mergeParts joins the OpenAPI files of the features, api.yaml first and the others by name.
// Mappings merge at any depth, so a part may add a method to another's path or a property to
// another's schema, and the lists of tags are joined. Any other value may be given only once.
func mergeParts(parts fs.FS) ([]byte, error) {
	const first = "openapi/api.yaml"
	names, err := fs.Glob(parts, "openapi/*.yaml")
	if err != nil {
		return nil, err
	}
	whole := &yaml.Node{Kind: yaml.MappingNode}
	for i, name := range append([]string{first}, names...) {
		if i > 0 && name == first {
			continue
		}
		if err := mergePart(whole, parts, name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(whole)
	return text.Bytes(), err
}

func mergePart(whole *yaml.Node, parts fs.FS, name string) error {
	text, err := fs.ReadFile(parts, name)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil || len(document.Content) == 0 {
		return err
	}
	return mergeNode(whole, document.Content[0], "")
}

func mergeNode(into, from *yaml.Node, path string) error {
	if path == "/tags" {
		into.Content = append(into.Content, from.Content...)
		return nil
	}
	if into.Kind != yaml.MappingNode || from.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: %s is already given", from.Line, path)
	}
	for i := 0; i < len(from.Content); i += 2 {
		key, value := from.Content[i], from.Content[i+1]
		if present := valueAt(into, key.Value); present == nil {
			into.Content = append(into.Content, key, value)
		} else if err := mergeNode(present, value, path+"/"+key.Value); err != nil {
			return err
		}
	}
	return nil
}

func valueAt(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}
