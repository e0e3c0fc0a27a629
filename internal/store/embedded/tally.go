package embedded

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/cockroachdb/pebble/v2"
)

// Every commit adds one to the value of tallyKey, without reading it. If Pebble
// loses a file, a checkpoint can hide the gap in the journal while the keyed
// writes of those commits are gone; the tally then falls short.

var oneCommit = binary.AppendUvarint(nil, 1)

var tallyMerger = &pebble.Merger{
	Name: "laurel.tally",
	Merge: func(_, value []byte) (pebble.ValueMerger, error) {
		t := new(tally)
		return t, t.MergeNewer(value)
	},
}

type tally uint64

func (t *tally) MergeNewer(value []byte) error {
	count, n := binary.Uvarint(value)
	if n <= 0 {
		return errors.New("the tally of commits is malformed")
	}
	*t += tally(count)
	return nil
}

func (t *tally) MergeOlder(value []byte) error { return t.MergeNewer(value) }

func (t *tally) Finish(bool) ([]byte, io.Closer, error) {
	return binary.AppendUvarint(nil, uint64(*t)), nil, nil
}

// commits returns how many commits the database holds the effect of.
func (d *database) commits() (uint64, error) {
	value, closer, err := d.Get(tallyKey)
	if errors.Is(err, pebble.ErrNotFound) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	count, _ := binary.Uvarint(value)
	return count, closer.Close()
}
