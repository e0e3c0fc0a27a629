package main

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// oddShape is a board whose ids or scores are out of the ordinary.
type oddShape struct {
	name, definition string
	// prefix starts every id.
	prefix string
	// score returns the JSON members that give the score of the nth submission.
	score func(n int) string
}

func anyScore(int) string  { return `"score":` + strconv.Itoa(rand.IntN(scoreRange)) }
func sameScore(int) string { return `"score":7` }

var oddShapes = []oddShape{
	{"Ordinary", `{}`, "", anyScore},
	{"Non-ASCII ids of 250 bytes", `{}`, strings.Repeat("玩家😀", 23) + ":", anyScore},
	{"Eight fields, seven equal", `{"fields":[{"name":"a"},{"name":"b"},{"name":"c"},{"name":"d"},{"name":"e"},{"name":"f"},{"name":"g"},{"name":"h"}]}`, "", func(int) string {
		return `"fields":{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7,"h":` + strconv.Itoa(rand.IntN(scoreRange)) + "}"
	}},
	{"All equal, by id, long ids", `{"ties":"id_asc","ranking":"competition"}`, strings.Repeat("x", 231), sameScore},
	{"All equal, dense", `{"ranking":"dense"}`, "", sameScore},
	{"Rising, dense", `{"ranking":"dense"}`, "", func(n int) string { return `"score":` + strconv.Itoa(n) }},
}

var shapeColumns = []string{"Load, for 1,000 rows", "Submit", "My rank", "Around me", "Deep page"}

func (e *estate) timeShapes() error {
	return each(oddShapes, func(s oddShape) error {
		if !e.wanted(s.name) {
			return nil
		}
		const path = "/boards/odd"
		if err := e.http("PUT " + path + " " + s.definition); err != nil {
			return err
		}
		row := func(member, n int) string { return `"member":"` + s.prefix + memberID(member) + `",` + s.score(n) }
		start := time.Now()
		if err := e.fillBoard("odd", func(dst []byte, i int) []byte { return append(dst, row(i, i)...) }); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		e.found[spot{s.name, shapeColumns[0]}] = time.Since(start) * 1000 / time.Duration(e.tenth())

		sent, members := e.tenth(), "GET "+path+"/members/"+url.PathEscape(s.prefix)
		for i, request := range []func() string{
			func() string { sent++; return "POST " + path + "/scores {" + row(rand.IntN(e.tenth()), sent) + "}" },
			func() string { return members + memberID(rand.IntN(e.tenth())) },
			func() string { return members + memberID(rand.IntN(e.tenth())) + "/around" },
			func() string {
				return "GET " + path + "/entries?offset=" + strconv.Itoa(e.tenth()*9/10-rand.IntN(e.tenth()/10+1))
			},
		} {
			if err := e.record(spot{s.name, shapeColumns[i+1]}, func() error { return e.http(request()) }); err != nil {
				return err
			}
		}
		return e.http("DELETE " + path)
	})
}
