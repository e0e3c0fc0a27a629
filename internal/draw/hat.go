package draw

import (
	"bytes"
	"crypto/sha256"
	"slices"
)

// Hat draws from any number of candidates in one pass. Each candidate's ticket
// is the SHA-256 of the seed followed by their id, and the lowest tickets win.
// With a random seed, every choice and order of winners is as likely as any
// other, and anyone who has the seed and the candidates can check the result.
type Hat struct {
	Seed  string
	Count int
	// best is sorted, and holds at most Count.
	best []Ticket
}

// Ticket is a candidate's lot.
type Ticket struct {
	Candidate []byte
	number    [sha256.Size]byte
}

func (t Ticket) compare(other Ticket) int { return bytes.Compare(t.number[:], other.number[:]) }

// Contenders returns the tickets of those candidates who would win if they were put in now.
func (h *Hat) Contenders(candidates [][]byte) (tickets []Ticket) {
	text := []byte(h.Seed)
	for _, candidate := range candidates {
		text = append(text[:len(h.Seed)], candidate...)
		t := Ticket{Candidate: candidate, number: sha256.Sum256(text)}
		if len(h.best) < h.Count || t.compare(h.best[h.Count-1]) < 0 {
			tickets = append(tickets, t)
		}
	}
	return tickets
}

// Put puts in tickets, of candidates who have none there yet.
func (h *Hat) Put(tickets []Ticket) {
	h.best = append(h.best, tickets...)
	slices.SortFunc(h.best, Ticket.compare)
	h.best = h.best[:min(len(h.best), h.Count)]
}

// Winners returns the winning tickets so far, lowest first.
func (h *Hat) Winners() []Ticket { return h.best }
