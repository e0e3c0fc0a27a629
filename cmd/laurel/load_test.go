package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/laurel/laurel/client"
)

// load plays on a cluster through both nodes, and records what it is told.
type load struct {
	*testing.T
	nodes   *twoNodes
	start   time.Time
	races   []*recording
	players sync.WaitGroup
	ending  atomic.Bool
	// answers counts the successes of each goroutine.
	answers  []*atomic.Int64
	failures atomic.Int64

	// Each write to this board adds 1 to a new member, once and without a request
	// id, which would hide a commit that a node repeats.
	onceBoard    string
	acknowledged sync.Map
}

type recording struct {
	race
	mu      sync.Mutex
	history []porcupine.Operation
}

func startLoad(t *testing.T, nodes *twoNodes, round int) *load {
	l := &load{T: t, nodes: nodes, start: time.Now(), onceBoard: fmt.Sprint("once", round)}
	nodes.a.define(l.onceBoard, client.Definition{Operator: client.Add})
	for i, r := range []race{
		{ranking: "ordinal", leaders: 3},
		{ranking: "competition", leaders: 3000},
		{ranking: "dense", leaders: 20, hot: 20 + players/2},
	} {
		r.id = fmt.Sprint(r.ranking, round)
		nodes.a.define(r.id, client.Definition{Operator: client.Add, Ties: "id_asc", Ranking: r.ranking, Hot: r.hot})
		nodes.a.fill(r.id, r.leaders+players, func(i int) (string, int) {
			if i < players {
				return playerID(i), 0
			}
			return fmt.Sprint("leader", i), 1e9 + i
		})
		recorded := &recording{race: r}
		l.races = append(l.races, recorded)
		for node := range 2 {
			l.repeat(round, func(random *rand.Rand) error { return l.add(recorded, node, random) })
			l.repeat(round, func(random *rand.Rand) error { return l.look(recorded, node, random.IntN(3), random.IntN(players)) })
			if i == 0 {
				l.repeat(round, func(random *rand.Rand) error { return l.addOnce(node, random) })
			}
		}
	}
	t.Cleanup(l.stop)
	return l
}

func (l *load) repeat(seed int, play func(*rand.Rand) error) {
	answers, random := new(atomic.Int64), rand.New(rand.NewPCG(uint64(seed), uint64(len(l.answers))))
	l.answers = append(l.answers, answers)
	l.players.Go(func() {
		for !l.ending.Load() && !l.Failed() {
			if l.succeeded(play(random)) {
				answers.Add(1)
			}
			time.Sleep(2 * time.Millisecond)
		}
	})
}

// succeeded fails the test on any error but a 503 or a broken connection.
func (l *load) succeeded(err error) bool {
	if err == nil {
		return true
	}
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code != client.ErrUnavailable || strings.Contains(err.Error(), password) {
		l.Error(err)
	}
	l.failures.Add(1)
	time.Sleep(10 * time.Millisecond)
	return false
}

func (l *load) record(r *recording, began time.Duration, output any) {
	call := porcupine.Operation{Call: int64(began), Return: int64(time.Since(l.start)), Output: output}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = append(r.history, call)
}

// add repeats one submission, on each node in turn, until it is acknowledged.
func (l *load) add(r *recording, node int, random *rand.Rand) error {
	a, began := addition{player: random.IntN(players), points: 1 + random.IntN(3)}, time.Since(l.start)
	s := client.Submission{Member: playerID(a.player), Score: client.Int(int64(a.points)), ID: fmt.Sprint(random.Uint64())}
	for ; l.Context().Err() == nil && !l.Failed(); node = 1 - node {
		result, err := l.nodes.clients[node].Board(r.id).Submit(l.Context(), s)
		if !l.succeeded(err) {
			continue
		}
		if result.Outcome != client.Duplicate {
			a.total = whole(result.Score)
		}
		l.record(r, began, a)
		return nil
	}
	return context.Canceled
}

// look reads the best few players, or one, or those around one.
func (l *load) look(r *recording, node, kind, player int) (err error) {
	board, began := l.nodes.clients[node].Board(r.id), time.Since(l.start)
	var page client.Page
	var rows int
	switch kind {
	case 0:
		rows = player + 1
		page, err = board.Page(l.Context(), client.Query{Offset: r.leaders, Limit: rows})
	case 1:
		var standing client.Standing
		standing, err = board.Member(l.Context(), playerID(player))
		rows, page = 1, client.Page{Total: standing.Total, Entries: []client.Entry{standing.Entry}}
	case 2:
		rows = 3
		page, err = board.Around(l.Context(), playerID(player), 1)
	}
	if err != nil {
		return err
	}
	if len(page.Entries) != rows {
		l.Errorf("%s: got %+v, want %d rows", r.id, page, rows)
	}
	seen := sighting{size: page.Total}
	for _, entry := range page.Entries {
		if _, err := fmt.Sscanf(entry.Member, "p%d", &player); err == nil {
			seen.places = append(seen.places, place{player, whole(entry.Score), entry.Rank})
		}
	}
	l.record(r, began, seen)
	return nil
}

func (l *load) addOnce(node int, random *rand.Rand) error {
	member := fmt.Sprint("m", random.Uint64())
	err := post(l.Context(), "http://"+l.nodes.fronts[node].Addr+"/v1/boards/"+l.onceBoard+"/scores", `{"member":"`+member+`","score":1}`)
	if err == nil {
		l.acknowledged.Store(member, true)
	}
	return err
}

// post sends what the Go client would give a request id.
func post(ctx context.Context, url, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+adminKey)
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	var refusal client.Error
	if err := json.NewDecoder(reply.Body).Decode(&refusal); err != nil || reply.StatusCode == http.StatusOK {
		return err
	}
	return &refusal
}

// flow waits until every goroutine has had some more answers, which shows that
// the cluster is well again without help.
func (l *load) flow() {
	l.Helper()
	targets := make([]int64, len(l.answers))
	for i, answers := range l.answers {
		targets[i] = answers.Load() + 20
	}
	for i, answers := range l.answers {
		eventually(l.T, "every call is answered again", func() bool { return answers.Load() >= targets[i] })
	}
}

func (l *load) stop() {
	l.ending.Store(true)
	l.players.Wait()
}

// verify ends the load and judges all that it was told.
func (l *load) verify() {
	l.stop()
	calls := 0
	for _, r := range l.races {
		must(l.T, errors.Join(l.look(r, 0, 0, players-1), l.look(r, 1, 0, players-1)))
		if verdict := r.judge(r.history); verdict != porcupine.Ok {
			l.Errorf("the history of %s is %s", r.id, verdict)
		}
		calls += len(r.history)
	}
	for entry, err := range l.nodes.b.client.Board(l.onceBoard).Export(l.Context()) {
		if must(l.T, err); entry.Score != "1" {
			l.Errorf("%s was sent 1 once and has %s", entry.Member, entry.Score)
		}
		l.acknowledged.Delete(entry.Member)
		calls++
	}
	for member := range l.acknowledged.Range {
		l.Errorf("the acknowledged write of %s is lost", member)
	}
	l.Logf("judged %d calls; %d more met a 503 or a broken connection", calls, l.failures.Load())
}

func whole(n client.Number) int {
	value, err := n.Int64()
	if err != nil {
		return -1
	}
	return int(value)
}
