package frozen

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
)

type content struct {
	stamp  int64
	tables map[store.TableRef][]byte
	pairs  []store.Pair
}

func rowsOf(from, to int) (rows []byte) {
	for i := from; i < to; i++ {
		rows = row.Append(rows, binary.BigEndian.AppendUint64(nil, uint64(i)), nil, fmt.Append(nil, "member ", i), nil)
	}
	return rows
}

func sample(size int) content {
	c := content{stamp: 1 << 60, tables: map[store.TableRef][]byte{
		{}: rowsOf(0, size),
		{TableID: store.TableID{Board: 1 << 63, Period: "2027-W01", Partition: "玩家"}, Dense: true}: rowsOf(0, 2),
	}}
	for i := range size {
		c.pairs = append(c.pairs, store.Pair{Key: store.Requests.Key().Uint(uint64(i)), Value: []byte("value")})
	}
	return c
}

func encode(t testing.TB, c content) []byte {
	t.Helper()
	var out bytes.Buffer
	var err error
	w := NewWriter(&out, c.stamp)
	for table, rows := range c.tables {
		first := row.Size(rows)
		err = errors.Join(err, w.Rows(table, rows[:first]), w.Rows(table, rows[first:]))
	}
	for _, pair := range c.pairs {
		err = errors.Join(err, w.Pair(pair))
	}
	if err = errors.Join(err, w.Finish()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func decode(stream []byte) (content, error) {
	r, err := NewReader(iotest.HalfReader(bytes.NewReader(stream)))
	if err != nil {
		return content{}, err
	}
	c := content{stamp: r.Stamp(), tables: map[store.TableRef][]byte{}}
	err = r.Each(func(b Block) error {
		for _, p := range b.Pairs {
			c.pairs = append(c.pairs, store.Pair{Key: slices.Clone(p.Key), Value: slices.Clone(p.Value)})
		}
		if b.Rows == nil {
			return nil
		}
		if held := len(slices.Collect(row.All(c.tables[b.Table]))); held != b.First {
			return fmt.Errorf("a block starts at position %d after %d rows", b.First, held)
		}
		c.tables[b.Table] = append(c.tables[b.Table], b.Rows...)
		return nil
	})
	return c, err
}

func TestRoundTrip(t *testing.T) {
	for _, size := range []int{1, 20_000} {
		want := sample(size)
		if got, err := decode(encode(t, want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%d rows came back changed; error: %v", size, err)
		}
	}
}

func TestEveryDamageIsNoticed(t *testing.T) {
	stream := encode(t, sample(3))
	for i := range stream {
		if _, err := decode(stream[:i]); !errors.Is(err, ErrDamaged) {
			t.Errorf("cut at byte %d: got %v", i, err)
		}
		flipped := slices.Clone(stream)
		flipped[i] ^= 1
		if _, err := decode(flipped); err == nil {
			t.Errorf("a flip in byte %d passed", i)
		}
	}
	if _, err := decode(append(stream, 0)); !errors.Is(err, ErrDamaged) {
		t.Errorf("a byte after the end: got %v", err)
	}
}

func TestLostBlockIsNoticed(t *testing.T) {
	stream := encode(t, sample(3))
	for at := len(magic) + 4; at < len(stream); {
		end := at + headerLen + int(binary.LittleEndian.Uint32(stream[at+1:]))
		if _, err := decode(slices.Concat(stream[:at], stream[end:])); !errors.Is(err, ErrDamaged) {
			t.Errorf("without the block at byte %d: got %v", at, err)
		}
		at = end
	}
}

func TestDisorderIsRefused(t *testing.T) {
	rows, pairs := sample(3), sample(3)
	rows.tables[store.TableRef{}] = append(rowsOf(5, 6), rowsOf(0, 2)...)
	slices.Reverse(pairs.pairs)
	for _, c := range []content{rows, pairs} {
		if _, err := decode(encode(t, c)); !errors.Is(err, ErrDamaged) {
			t.Errorf("got %v", err)
		}
	}
}

func TestNewerVersionIsNamed(t *testing.T) {
	stream := encode(t, sample(1))
	stream[len(magic)]++
	if _, err := decode(stream); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

// FuzzBlock gives the payload a right checksum, so that the parsers behind it are reached.
func FuzzBlock(f *testing.F) {
	f.Add(byte(kindRows), uint16(2), rowsOf(1, 3))
	f.Add(byte(kindPairs), uint16(1), []byte{1, 'k', 1, 'v'})
	f.Add(byte(kindTable), uint16(0), AppendTable(nil, store.TableRef{Dense: true}))
	f.Fuzz(func(t *testing.T, k byte, count uint16, payload []byte) {
		var out bytes.Buffer
		w := NewWriter(&out, 0)
		w.block(kindTable, 0, AppendTable(nil, store.TableRef{}))
		w.block(kind(k), int(count), payload)
		if err := w.Finish(); err != nil {
			t.Fatal(err)
		}
		if _, err := decode(out.Bytes()); err != nil && !errors.Is(err, ErrDamaged) {
			t.Fatal(err)
		}
	})
}
