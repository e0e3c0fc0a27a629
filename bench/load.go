package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// load is HTTP traffic from connections that each wait for a reply before they
// send again. It shares the cores with the servers, so it works on bare sockets
// and allocates nothing for a request. A reply that is not 2xx ends it.
type load struct {
	conns int
	// request appends the nth request, counting from 0 over all connections.
	request func(dst []byte, n int) []byte
	// verify, if set, inspects the body of each reply.
	verify func(body []byte) error
	// requests, if set, ends the load after that many.
	requests int
	// perSecond, if set, holds the load to that rate.
	perSecond int
	// sinceDue, if set, takes each request's latency, counted from when that rate called for it and not from when it was sent.
	sinceDue []time.Duration
}

// result is what a load measured. Results of several rounds add up.
type result struct {
	elapsed   time.Duration
	latencies []time.Duration
}

func (r *result) add(round result) {
	r.elapsed += round.elapsed
	r.latencies = append(r.latencies, round.latencies...)
}

func (r *result) rate() float64 { return float64(len(r.latencies)) / r.elapsed.Seconds() }

func (r *result) p99() time.Duration {
	slices.Sort(r.latencies)
	return r.latencies[len(r.latencies)*99/100]
}

func (r *result) worst() time.Duration { return slices.Max(r.latencies) }

// replyTimeout turns a server that hangs into an error.
const replyTimeout = 2 * time.Minute

// run sends the load to addr until ctx ends, and waits for the last replies.
func (l load) run(ctx context.Context, addr string) (result, error) {
	conns := make([]net.Conn, l.conns)
	for i := range conns {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			return result{}, err
		}
		defer conn.Close()
		conns[i] = conn
	}

	var sent atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	latencies, start := make([][]time.Duration, l.conns), time.Now()
	for i, conn := range conns {
		group.Go(func() (err error) {
			latencies[i], err = l.drive(ctx, conn, &sent, start)
			return err
		})
	}
	err := group.Wait()
	return result{time.Since(start), slices.Concat(latencies...)}, err
}

func (l load) drive(ctx context.Context, conn net.Conn, sent *atomic.Int64, start time.Time) (latencies []time.Duration, err error) {
	var (
		request, body []byte
		renewAt       time.Duration
	)
	replies := bufio.NewReaderSize(conn, max((64<<10)/(1+l.conns/100), 1<<10))
	for first := true; first || ctx.Err() == nil; first = false {
		n := int(sent.Add(1) - 1)
		if l.requests > 0 && n >= l.requests {
			break
		}
		var due time.Duration
		if l.perSecond > 0 {
			due = time.Duration(n) * time.Second / time.Duration(l.perSecond)
			time.Sleep(due - time.Since(start))
		}
		request = l.request(request[:0], n)

		began := time.Since(start)
		if began >= renewAt {
			renewAt = began + replyTimeout/2
			if err := conn.SetDeadline(time.Now().Add(replyTimeout)); err != nil {
				return nil, err
			}
		}
		if _, err := conn.Write(request); err != nil {
			return nil, err
		}
		if body, err = readReply(replies, body); err == nil && l.verify != nil {
			err = l.verify(body)
		}
		if err != nil {
			line, _, _ := bytes.Cut(request, []byte(" HTTP/"))
			return nil, fmt.Errorf("%s: %w", line, err)
		}
		if l.sinceDue != nil {
			l.sinceDue[n] = time.Since(start) - due
		} else {
			latencies = append(latencies, time.Since(start)-began)
		}
	}
	return latencies, nil
}

// readReply reads the body of a 2xx reply into buffer.
func readReply(r *bufio.Reader, buffer []byte) ([]byte, error) {
	line, err := r.ReadSlice('\n')
	if err != nil {
		return nil, err
	}
	var refusal string
	if !bytes.HasPrefix(line, []byte("HTTP/1.1 2")) {
		refusal = string(bytes.TrimSpace(line))
	}
	length := -1
	if bytes.HasPrefix(line, []byte("HTTP/1.1 204")) {
		length = 0
	}
	for len(line) > len("\r\n") {
		if line, err = r.ReadSlice('\n'); err != nil {
			return nil, err
		}
		if digits, ok := bytes.CutPrefix(line, []byte("Content-Length:")); ok {
			if length, err = strconv.Atoi(string(bytes.TrimSpace(digits))); err != nil {
				return nil, err
			}
		}
	}
	if length < 0 {
		return nil, errors.New("a reply has no Content-Length " + refusal)
	}
	body := slices.Grow(buffer[:0], length)[:length]
	if _, err := io.ReadFull(r, body); err != nil {
		return nil, err
	}
	if refusal != "" {
		return nil, fmt.Errorf("%s: %.300s", refusal, body)
	}
	return body, nil
}
