package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
)

const (
	boardID   = "arena"
	boardPath = "/v1/boards/" + boardID

	// batchRows is the size of a measured batch.
	batchRows  = 1000
	batchConns = 4
)

var headers = " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + adminKey + "\r\n"

func endGet(dst []byte) []byte { return append(append(dst, headers...), "\r\n"...) }

// appendPost adds a request whose body comes from appendBody.
func appendPost(dst []byte, path string, appendBody func([]byte) []byte) []byte {
	return appendPostTo(dst, boardPath, path, appendBody)
}

func appendPostTo(dst []byte, base, path string, appendBody func([]byte) []byte) []byte {
	dst = append(append(append(append(dst, "POST "...), base...), path...), headers...)
	dst = append(dst, "Content-Type: application/json\r\nContent-Length:         \r\n\r\n"...)
	start := len(dst)
	dst = appendBody(dst)
	for i, length := start-len("0\r\n\r\n"), len(dst)-start; length > 0; i, length = i-1, length/10 {
		dst[i] = '0' + byte(length%10)
	}
	return dst
}

// appendScore adds the fields that every submission has.
func appendScore(dst []byte, member int, score int64) []byte {
	dst = appendMember(append(dst, `"member":"`...), member)
	return strconv.AppendInt(append(dst, `","score":`...), score, 10)
}

func appendSubmit(dst []byte, member int, score int64) []byte {
	return appendPost(dst, "/scores", func(dst []byte) []byte {
		return append(appendScore(append(dst, '{'), member, score), '}')
	})
}

func (p *population) myRank(dst []byte, _ int) []byte {
	return endGet(appendMember(append(dst, "GET "+boardPath+"/members/"...), p.pick()))
}

func (p *population) aroundMe(dst []byte, _ int) []byte {
	dst = appendMember(append(dst, "GET "+boardPath+"/members/"...), p.pick())
	return endGet(append(dst, "/around?radius=3"...))
}

func (p *population) top100(dst []byte, _ int) []byte {
	return endGet(append(dst, "GET "+boardPath+"/entries?limit=100"...))
}

func (p *population) submit(dst []byte, _ int) []byte {
	return appendSubmit(dst, p.pick(), p.nextScore())
}

// changes is the steady play behind a read workload. One submission in ten
// takes first place, so no server can keep serving one top 100.
func (p *population) changes() load {
	return load{conns: 16, perSecond: 1000, request: func(dst []byte, n int) []byte {
		if n%10 == 0 {
			return appendSubmit(dst, rand.IntN(p.members), p.recordScore())
		}
		return p.submit(dst, n)
	}}
}

// batches submits rows in batches of size, without end if rows is 0.
// appendFields adds the fields of the ith row.
func batches(rows, size int, appendFields func(dst []byte, i int) []byte) load {
	appendRows := func(dst []byte, from, to int) []byte {
		dst = append(dst, `{"scores":[`...)
		for i := from; i < to; i++ {
			dst = append(appendFields(append(dst, '{'), i), "},"...)
		}
		return append(dst[:len(dst)-1], "]}"...)
	}
	return load{
		conns:    batchConns,
		requests: (rows + size - 1) / size,
		request: func(dst []byte, n int) []byte {
			from, to := n*size, (n+1)*size
			if rows > 0 {
				to = min(to, rows)
			}
			return appendPost(dst, "/scores/batch", func(dst []byte) []byte { return appendRows(dst, from, to) })
		},
		verify: everyRowApplied,
	}
}

// everyRowApplied is needed because a batch is 200 even when its rows do not count.
func everyRowApplied(body []byte) error {
	for _, word := range []string{`"error"`, `"duplicate"`} {
		if at := bytes.Index(body, []byte(word)); at >= 0 {
			return fmt.Errorf("a row did not apply: %.300s", body[at:])
		}
	}
	return nil
}

func (p *population) appendFirst(dst []byte, member int) []byte {
	return appendScore(dst, member, p.firstScore(member))
}

func (p *population) appendNext(dst []byte, _ int) []byte {
	return appendScore(dst, p.pick(), p.nextScore())
}

var requestIDs atomic.Uint64

func (p *population) appendNextWithID(dst []byte, i int) []byte {
	return append(appendRequestID(append(p.appendNext(dst, i), `,"id":"`...)), '"')
}

// appendRequestID adds an id that is new, and as scattered as a UUID.
func appendRequestID(dst []byte) []byte {
	return strconv.AppendUint(strconv.AppendUint(dst, scramble(requestIDs.Add(1)), 16), rand.Uint64()|1<<63, 16)
}
