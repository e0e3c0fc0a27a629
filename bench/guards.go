package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/limit"
)

const (
	benchSecret = "the secret of the bench"
	guardedRows = 100
	// Every guard does its whole check, and none is so tight that it refuses.
	everyGuard = `{"guard": {"signed": true, "segment": "all", "rate": "1000/s", "max_attempts": 1000000, "max_jump": 2000000000}}`
)

// guardsSuite sends the same submissions to a board with every guard and to one with none.
// All are signed, so all have the id and time that a signature needs.
func guardsSuite(b *bench, sizes []int) error {
	return each(b.populations(sizes, uniform), func(p *population) error {
		return b.withEmbedded("{}", func(plain *service) error {
			return b.withEmbedded("{}", func(guarded *service) error {
				if err := plain.fill(p); err != nil {
					return err
				}
				if err := guarded.guard(p); err != nil {
					return err
				}
				return b.compareGuards(p, plain, guarded)
			})
		})
	})
}

func (b *bench) compareGuards(p *population, plain, guarded *service) error {
	const target = 0.7
	single := load{conns: b.conns, request: func(dst []byte, n int) []byte {
		return appendPost(dst, "/scores", func(dst []byte) []byte { return append(p.appendSigned(append(dst, '{'), n), '}') })
	}}
	printHeading(fmt.Sprintf("Every guard against none: %v; rows a second", p), "Workload", "No guard", "Every guard", "Ratio", "Target")
	for _, c := range []struct {
		workload
		rows float64
	}{
		{workload{name: "Durable submit", load: single}, 1},
		{workload{name: fmt.Sprint("Batches of ", guardedRows), load: batches(0, guardedRows, p.appendSigned)}, guardedRows},
	} {
		if !b.only.MatchString(c.name) {
			continue
		}
		outcomes, err := b.measure(c.workload, plain, guarded)
		if err != nil {
			return err
		}
		without, with := outcomes[0].rate()*c.rows, outcomes[1].rate()*c.rows
		printRow(c.name, whole(without), whole(with), times(with/without), verdict(times(target), p.members == million, with/without >= target))
	}
	return nil
}

// guard fills the board so that each member has passed its segment and used an attempt, and then turns every guard on.
func (s *service) guard(p *population) error {
	for first := 0; first < p.members; first += limit.BatchRows {
		body := []byte(`{"members":[`)
		for member := first; member < min(first+limit.BatchRows, p.members); member++ {
			body = append(appendMember(append(body, '"'), member), `",`...)
		}
		if err := s.call(http.MethodPost, "/v1/segments/all/members", string(body[:len(body)-1])+"]}", nil); err != nil {
			return err
		}
	}
	if err := s.call(http.MethodPut, boardPath, `{"guard": {"segment": "all", "max_attempts": 1000000}}`, nil); err != nil {
		return err
	}
	if err := s.fill(p); err != nil {
		return err
	}
	if err := s.call(http.MethodPut, boardPath+"/secret", `{"secret": "`+benchSecret+`"}`, nil); err != nil {
		return err
	}
	return s.call(http.MethodPut, boardPath, everyGuard, nil)
}

type signer struct {
	mac  hash.Hash
	text []byte
}

var signers = sync.Pool{New: func() any { return &signer{mac: hmac.New(sha256.New, []byte(benchSecret))} }}

// appendSigned adds the fields of a signed submission.
func (p *population) appendSigned(dst []byte, _ int) []byte {
	member, score, id, at := p.pick(), p.nextScore(), scramble(requestIDs.Add(1)), time.Now()
	s := signers.Get().(*signer)
	defer signers.Put(s)
	text := appendMember(append(s.text[:0], "laurel-score-1\n"+boardID+"\n"...), member)
	text = strconv.AppendUint(append(text, "\n\n"...), id, 16)
	text = strconv.AppendInt(append(text, '\n'), at.UnixNano(), 10)
	s.text = append(strconv.AppendInt(append(text, "\n\n\n"...), score, 10), '\n')
	s.mac.Reset()
	s.mac.Write(s.text)

	dst = strconv.AppendUint(append(appendScore(dst, member, score), `,"id":"`...), id, 16)
	dst = at.UTC().AppendFormat(append(dst, `","at":"`...), time.RFC3339Nano)
	return append(hex.AppendEncode(append(dst, `","signature":"`...), s.mac.Sum(s.text[:0])), '"')
}
