package ban

import (
	"slices"

	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/store"
)

// EjectJob is the kind of job that goes on with an Ejection.
const EjectJob = "eject"

// Ejection takes a player off every board. No index leads from a player to their
// boards, which may be a great many, so it passes them in order of id, some in each
// commit. Meanwhile no period closes ahead of it, and no board is renamed past it.
type Ejection struct {
	Player string `json:"player"`
	// Erasing drops the entries, which a ban only hides.
	Erasing bool  `json:"erasing,omitempty"`
	Since   int64 `json:"since"`
	// After is the last board that is done.
	After string `json:"after,omitempty"`
}

// EjectJobID names the job that ejects d's player for a ban, or for an erasure.
func (d Digest) EjectJobID(erasing bool) string {
	if erasing {
		return EjectJob + ":" + string(d) + ":erasing"
	}
	return EjectJob + ":" + string(d)
}

// Ejections returns those that have yet to come to a board.
func Ejections(r store.Reader, boardID string) (pending []*Ejection) {
	for _, job := range jobs.Prefixed(r, EjectJob+":") {
		if e := store.FromJSON[Ejection](job.Payload); e.After < boardID {
			pending = append(pending, e)
		}
	}
	return pending
}

// Ejecting reports whether an ejection that began by a moment has yet to come to a board.
func Ejecting(r store.Reader, boardID string, moment int64) bool {
	return slices.ContainsFunc(Ejections(r, boardID), func(e *Ejection) bool { return e.Since <= moment })
}
