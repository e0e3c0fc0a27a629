package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/importer"
	"github.com/laurel/laurel/internal/testserver"
)

func adopt(t *testing.T, b client.Board, options importer.Options, redis *testserver.RedisServer, key string) (summary importer.Summary, remarks []string, err error) {
	summary, err = must(importer.New(t.Context(), b, options)).Adopt(t.Context(), redis.URL(), key, func(text string) { remarks = append(remarks, text) })
	return summary, remarks, err
}

func fill(redis *testserver.RedisServer, key, prefix string, members int) {
	command := []any{"ZADD", key}
	for i := range members {
		command = append(command, fmt.Sprintf("%d.1", i%7), fmt.Sprint(prefix, i))
	}
	must(redis.Do(command...))
}

func TestAdoptKeepsTheOrderOfRedis(t *testing.T) {
	redis := testserver.Standalone(testserver.Redis).For(t)
	fill(redis, "z", "m", 3000)
	for _, c := range []struct{ order, ties, command string }{
		{"desc", "first", "ZREVRANGE"}, {"desc", "last", "ZREVRANGE"}, {"desc", "id_desc", "ZREVRANGE"},
		{"asc", "first", "ZRANGE"}, {"asc", "last", "ZRANGE"}, {"asc", "id_asc", "ZRANGE"},
	} {
		b := newBoard(t, fmt.Sprintf(`{"ties":%q,"fields":[{"name":"score","decimals":1,"order":%q}]}`, c.ties, c.order))
		if summary, remarks, err := adopt(t, b, importer.Options{}, redis, "z"); err != nil || summary.Applied != 3000 || remarks != nil {
			t.Fatalf("%v: %+v, %q, %v", c, summary, remarks, err)
		}
		var got []any
		for entry, err := range b.Export(t.Context()) {
			got = append(got, must(entry, err).Member)
		}
		if !slices.Equal(got, must(redis.Do(c.command, "z", 0, -1)).([]any)) {
			t.Errorf("%v: the orders differ", c)
		}
	}
}

func TestAdoptASetThatChanges(t *testing.T) {
	redis := testserver.Standalone(testserver.Redis).For(t)
	b := newBoard(t, `{"operator":"add","fields":[{"name":"score","type":"float"}]}`)
	fill(redis, "z", "m", 3000)
	// Once the scan has begun, newcomers shift every rank and make Redis rehash the set.
	grow := importer.Options{Progress: func(stage importer.Stage, rows, _ int) {
		if stage == importer.Scanning && rows == 0 {
			fill(redis, "z", "new", 9000)
		}
	}}
	if _, remarks, err := adopt(t, b, grow, redis, "z"); err != nil || len(remarks) != 1 {
		t.Fatalf("%q, %v", remarks, err)
	}
	if old := strings.Count(standings(t, b), "m"); old != 3000 {
		t.Fatalf("%d of the members that stayed were imported", old)
	}
	if summary, _, err := adopt(t, b, importer.Options{}, redis, "z"); err != nil || summary.Applied+summary.Unchanged != 12_000 {
		t.Fatalf("%+v, %v", summary, err)
	}
	if got := must(b.Member(t.Context(), "m6")).Score; got != "6.1" {
		t.Fatalf("after a second run m6 has %s", got)
	}

	vanish := importer.Options{Progress: func(importer.Stage, int, int) { must(redis.Do("DEL", "z")) }}
	if _, _, err := adopt(t, b, vanish, redis, "z"); err == nil {
		t.Fatal("part of a deleted set was taken for all of it")
	}
}

func TestAdoptRefusals(t *testing.T) {
	redis := testserver.Standalone(testserver.Redis).For(t)
	b := newBoard(t, `{}`)
	must(redis.Do("SET", "text", "1"))
	must(redis.Do("ZADD", "z", 1, "a", 1.5, "b", "inf", "c", 2, "\xff", 2, ""))
	for key, want := range map[string]string{"none": "no key", "text": "sorted set", "z": "4 bad rows"} {
		if _, _, err := adopt(t, b, importer.Options{}, redis, key); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", key, err)
		}
	}
	expectStandings(t, b, "")
}
