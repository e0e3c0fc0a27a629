package service_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/standings"
)

// commands are the verbs of a script. A score is a number, or name:number,name:number.
var commands = map[string]func(*world, call) (string, error){
	"restart": func(w *world, _ call) (string, error) {
		w.stop()
		w.start()
		return "", nil
	},

	"define": func(w *world, c call) (string, error) {
		opts := service.PutOptions{Force: c.options["force"] != "", DryRun: c.options["dry_run"] != ""}
		_, created, err := w.PutBoard(w.t.Context(), c.caller, c.words[0], []byte(cmp.Or(c.rest, "{}")), opts)
		return map[bool]string{true: "created", false: "changed"}[created], err
	},
	"describe": func(w *world, c call) (string, error) {
		def, err := w.Board(w.t.Context(), c.caller, c.words[0])
		text, _ := json.Marshal(def)
		return string(text), err
	},
	"delete": func(w *world, c call) (string, error) {
		return "", w.DeleteBoard(w.t.Context(), c.caller, c.words[0])
	},
	"boards": func(w *world, c call) (string, error) {
		defs, next, err := w.Boards(w.t.Context(), c.caller, c.options["after"], c.number("limit", 100))
		return joined(defs, func(d board.Definition) string { return d.ID }) + optional(" next ", next), err
	},
	"partitions": func(w *world, c call) (string, error) {
		all, next, err := w.Partitions(w.t.Context(), c.caller, c.address(), c.options["after"], c.number("limit", 100))
		return joined(all, func(p service.Partition) string {
			return fmt.Sprint(p.ID, " ", p.Total, map[bool]string{true: " closed"}[p.Closed])
		}) + optional(" next ", next), err
	},
	"wipe": func(w *world, c call) (string, error) {
		return "", w.WipePartition(w.t.Context(), c.caller, c.address())
	},

	"submit": func(w *world, c call) (string, error) {
		var r service.Receipt
		if err := w.Submit(w.t.Context(), c.caller, c.words[0], &c.submissions()[0], &r); err != nil {
			return "", err
		}
		answer := fmt.Sprintf("%s %s of %d", r.Outcome, c.show(&r.Listing), r.Total)
		if r.PreviousRank > 0 {
			answer += fmt.Sprint(", was ", r.PreviousRank)
		}
		return answer, nil
	},
	"batch": func(w *world, c call) (string, error) {
		verdicts, err := w.SubmitBatch(w.t.Context(), c.caller, c.words[0], c.submissions())
		return joined(verdicts, func(v service.Verdict) string {
			return cmp.Or(string(v.Outcome), string(problem.CodeOf(v.Err)))
		}), err
	},
	"import": func(w *world, c call) (string, error) {
		chunk := service.Chunk{Offset: c.number("offset", 0), Scores: c.submissions(), SkipBad: c.options["skip_bad"] != "", Done: c.options["done"] != ""}
		r, err := w.Import(w.t.Context(), c.caller, c.words[0], c.options["file"], &chunk)
		return fmt.Sprintf("rows %d, done %v, applied %d, refused %d", r.Rows, r.Done, r.Applied, len(r.Refused)), err
	},
	"forget": func(w *world, c call) (string, error) {
		return "", w.ForgetImport(w.t.Context(), c.caller, c.words[0], c.options["file"])
	},
	"remove": func(w *world, c call) (string, error) {
		return "", w.Remove(w.t.Context(), c.caller, c.address(), []byte(c.words[1]))
	},

	"top": listing(func(w *world, c call, out *standings.Listing) error {
		q := standings.PageQuery{Bounds: c.bounds(), Limit: c.number("limit", 100), Offset: c.number("offset", 0)}
		cursor := c.options["cursor"]
		if remembered, ok := map[string]string{"next": w.next, "prev": w.prev}[cursor]; ok {
			if cursor = remembered; cursor == "" {
				return problem.New(problem.NotFound, "no such page")
			}
		}
		q.Cursor = []byte(cursor)
		err := w.Entries(w.t.Context(), c.caller, c.address(), &q, out)
		w.next, w.prev = string(out.Next), string(out.Prev)
		return err
	}),
	"member": listing(func(w *world, c call, out *standings.Listing) error {
		return w.Member(w.t.Context(), c.caller, c.address(), []byte(c.words[1]), out)
	}),
	"around": listing(func(w *world, c call, out *standings.Listing) error {
		return w.Around(w.t.Context(), c.caller, c.address(), []byte(c.words[1]), c.number("radius", 3), out)
	}),
	"lookup": listing(func(w *world, c call, out *standings.Listing) error {
		return w.Lookup(w.t.Context(), c.caller, c.address(), asBytes(c.words[1:]), out)
	}),
	"count": func(w *world, c call) (string, error) {
		n, err := w.Count(w.t.Context(), c.caller, c.address(), c.bounds())
		return strconv.Itoa(n), err
	},
	"whatif": func(w *world, c call) (string, error) {
		rank, err := w.WhatIf(w.t.Context(), c.caller, c.address(), asBytes(c.words[1:]))
		return strconv.Itoa(rank), err
	},
	"export": func(w *world, c call) (string, error) {
		export, err := w.Export(w.t.Context(), c.caller, c.address())
		if err != nil {
			return "", err
		}
		defer export.Close()
		var runs []string
		err = export.Each(w.t.Context(), func(l *standings.Listing) error {
			runs = append(runs, c.show(l))
			return nil
		})
		return joined(runs, func(run string) string { return run }), err
	},
}

func listing(read func(*world, call, *standings.Listing) error) func(*world, call) (string, error) {
	return func(w *world, c call) (string, error) {
		var out standings.Listing
		if err := read(w, c, &out); err != nil {
			return "", err
		}
		return c.show(&out), nil
	}
}

func (c call) bounds() standings.Bounds {
	return standings.Bounds{Min: c.text("min"), Max: c.text("max")}
}

// submissions reads pairs of member and score, which share the call's options.
func (c call) submissions() []board.Submission {
	var subs []board.Submission
	for words := c.words[1:]; len(words) > 1; words = words[2:] {
		s := board.Submission{
			Member: []byte(words[0]), Partition: c.options["partition"], Meta: []byte(c.rest),
			Operator: board.Operator(c.options["operator"]), RequestID: c.text("id"),
		}
		if id := c.text("ephemeral_id"); id != nil {
			s.RequestID, s.Ephemeral = id, true
		}
		if at, err := time.Parse(time.RFC3339, c.options["at"]); err == nil {
			s.At, s.Dated = at, true
		}
		for field := range strings.SplitSeq(words[1], ",") {
			if name, number, named := strings.Cut(field, ":"); named {
				s.Fields = append(s.Fields, board.NamedNumber{Name: []byte(name), Number: []byte(number)})
			} else {
				s.Score = []byte(field)
			}
		}
		subs = append(subs, s)
	}
	return subs
}

// show prints entries as rank, member and values, and then whatever the option show names.
func (c call) show(l *standings.Listing) string {
	return joined(l.Entries, func(e standings.Entry) string {
		var entry board.Entry
		l.Rules.Decode(e.Row, &entry)
		values := make([]string, len(l.Rules.Criteria))
		for i := range values {
			values[i] = l.Rules.Criteria[i].Format(entry.Score[i])
		}
		text := fmt.Sprintf("%d %s %s", e.Rank, row.AppendID(nil, e.Row.Member()), strings.Join(values, "/"))
		switch c.options["show"] {
		case "at":
			text += " " + time.Unix(0, entry.At).UTC().Format(time.RFC3339)
		case "partition":
			text += " " + l.Partition
		case "period":
			text += " " + l.Period
		case "movement":
			if e.Was > 0 {
				text += fmt.Sprintf(" %+d", e.Was-e.Rank)
			}
		case "percent":
			text += fmt.Sprintf(" %v%%", l.TopPercent)
		}
		if !l.HideMeta {
			text += optional(" ", string(entry.Meta))
		}
		return text
	})
}

func joined[T any](items []T, show func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = show(item)
	}
	return cmp.Or(strings.Join(texts, ", "), "none")
}

func optional(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

// everyPage follows a list's cursors to its end.
func everyPage[T any](read func(cursor string) ([]T, string, error)) (all []T, err error) {
	for cursor := ""; ; {
		page, next, err := read(cursor)
		if all, cursor = append(all, page...), next; next == "" {
			return all, err
		}
	}
}

func allPages[T any](show func(T) string, read func(cursor string) ([]T, string, error)) (string, error) {
	all, err := everyPage(read)
	return joined(all, show), err
}
