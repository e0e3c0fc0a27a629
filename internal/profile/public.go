package profile

import (
	"slices"

	"github.com/go-faster/jx"
)

// Only returns a copy of a stored object with just the named fields, or nil if it has none of them.
func Only(object []byte, names []string) (kept []byte, err error) {
	if object == nil || len(names) == 0 {
		return nil, nil
	}
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(object)
	err = d.ObjBytes(func(d *jx.Decoder, name []byte) error {
		i := slices.IndexFunc(names, func(wanted string) bool { return wanted == string(name) })
		value, err := d.Raw()
		if i >= 0 {
			kept = append(append(appendString(append(kept, ','), names[i]), ':'), value...)
		}
		return err
	})
	if kept == nil || err != nil {
		return nil, err
	}
	kept[0] = '{'
	return append(kept, '}'), nil
}
