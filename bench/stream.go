package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	streamViewers       = 5000
	streamWrites        = 20_000
	clusterStreamWrites = 2000
	// leadEvery is how often the top changes. It does not divide the server's pace, so changes fall at every phase of it.
	leadEvery = 7 * time.Millisecond
)

// streamSuite has one more writer keep raising the leader's score, each time by one. A change counts
// from before it is sent until a viewer has read it or a later one, and every pair of change and viewer counts.
func streamSuite(b *bench, sizes []int) error {
	return each(b.populations(sizes, uniform), func(p *population) error {
		printHeading(fmt.Sprintf("Streams of the top 10 under single writes: %v", p), "Viewers", "Writes/s", "Write p99", "Seen in, p50", "p99", "Slowest", "Target")
		viewers := min(streamViewers, p.members/100)
		err := b.withEmbedded(`{}`, func(s *service) error {
			return b.watchAll(s, p, []audience{{"embedded", streamWrites, 0, false}, {"embedded", streamWrites, viewers, false}, {"embedded", streamWrites, viewers, true}})
		})
		if err != nil {
			return err
		}
		return b.withNode(`{}`, func(n node) error {
			return b.watchAll(n.service, p, []audience{{"cluster", clusterStreamWrites, viewers, false}, {"cluster", clusterStreamWrites, viewers, true}})
		})
	})
}

func (b *bench) watchAll(s *service, p *population, audiences []audience) error {
	if audiences = slices.DeleteFunc(audiences, func(a audience) bool { return !b.only.MatchString(a.String()) }); len(audiences) == 0 {
		return nil
	}
	if err := s.fill(p); err != nil {
		return err
	}
	lead := new(leader)
	return each(audiences, func(a audience) error {
		writes, seen, err := b.watchWrites(s, p, a, lead)
		if err == nil {
			printStream(a, writes, seen)
		}
		return err
	})
}

type audience struct {
	store     string
	perSecond int
	viewers   int
	ownRanks  bool
}

func (a audience) String() string {
	name := a.store + ", " + whole(float64(a.viewers))
	if a.ownRanks {
		name += ", each with its own rank"
	}
	return name
}

func printStream(a audience, writes, seen result) {
	cells := []string{a.String(), whole(writes.rate()), millis(writes.p99()), "", "", "", ""}
	if a.viewers > 0 {
		p99 := seen.p99()
		met := p99 < 250*time.Millisecond && writes.rate() > 0.98*streamWrites
		copy(cells[3:], []string{
			millis(seen.latencies[len(seen.latencies)/2]), millis(p99), millis(seen.worst()),
			verdict("p99 under 250 ms", a.viewers == streamViewers && a.perSecond == streamWrites, met),
		})
	}
	printRow(cells...)
}

// leader holds when each of the leader's scores was sent.
type leader struct {
	mu   sync.RWMutex
	sent []time.Time
	// last is the number of the score that ends a measurement.
	last int64
}

func (l *leader) raise(dst []byte, _ int) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sent = append(l.sent, time.Now())
	return appendSubmit(dst, 0, scoreRange+int64(len(l.sent)))
}

func (b *bench) watchWrites(s *service, p *population, a audience, lead *leader) (writes, seen result, err error) {
	if err := s.settle(); err != nil {
		return writes, seen, err
	}
	var watching errgroup.Group
	viewers := make([]*viewer, a.viewers)
	for i := range viewers {
		query := ""
		if a.ownRanks {
			query = string(appendMember([]byte("?member="), p.pick()))
		}
		if viewers[i], err = openViewer(s.Addr, query, len(lead.sent)); err != nil {
			return writes, seen, err
		}
		defer viewers[i].Close()
	}
	for _, v := range viewers {
		watching.Go(func() error { return v.watch(lead) })
	}

	ctx, stop := context.WithTimeout(context.Background(), time.Duration(b.rounds)*b.duration)
	defer stop()
	var leading errgroup.Group
	leading.Go(func() error {
		_, err := load{conns: 1, perSecond: int(time.Second / leadEvery), request: lead.raise}.run(ctx, s.Addr)
		return err
	})
	writes, err = load{conns: 4 * b.conns, perSecond: a.perSecond, request: func(dst []byte, _ int) []byte {
		return appendSubmit(dst, max(1, p.pick()), p.nextScore())
	}}.run(ctx, s.Addr)

	err = errors.Join(err, leading.Wait())

	// One more score tells the viewers that it is the last.
	lead.mu.Lock()
	lead.last = int64(len(lead.sent) + 1)
	lead.mu.Unlock()
	if err == nil {
		_, err = load{conns: 1, requests: 1, request: lead.raise}.run(context.Background(), s.Addr)
	}
	if err == nil {
		err = watching.Wait()
	}
	if err != nil {
		return writes, seen, err
	}
	for _, v := range viewers {
		seen.latencies = append(seen.latencies, v.delays...)
	}
	return writes, seen, nil
}

// viewer is one stream on a bare socket.
type viewer struct {
	net.Conn
	lines *bufio.Reader
	// seen is how many of the leader's scores it has been shown.
	seen   int64
	delays []time.Duration
}

func openViewer(addr, query string, seen int) (*viewer, error) {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	_, err = conn.Write(endGet([]byte("GET " + boardPath + "/stream" + query)))
	if err = errors.Join(err, conn.SetDeadline(time.Now().Add(replyTimeout))); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("a stream was refused: %s", reply.Status)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &viewer{Conn: conn, lines: bufio.NewReader(reply.Body), seen: int64(seen)}, nil
}

func (v *viewer) watch(lead *leader) error {
	for done := false; !done; {
		line, err := v.lines.ReadSlice('\n')
		if err != nil {
			return err
		}
		if !bytes.HasPrefix(line, []byte(`data: {"total"`)) {
			continue
		}
		_, rest, _ := bytes.Cut(line, []byte(`"score":`))
		digits, _, _ := bytes.Cut(rest, []byte(","))
		score, err := strconv.ParseInt(string(digits), 10, 64)
		if err != nil {
			return err
		}
		now := time.Now()
		lead.mu.RLock()
		for ; v.seen < score-scoreRange; v.seen++ {
			v.delays = append(v.delays, now.Sub(lead.sent[v.seen]))
			done = v.seen+1 == lead.last
		}
		lead.mu.RUnlock()
	}
	return nil
}
