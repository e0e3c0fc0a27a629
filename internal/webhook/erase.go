package webhook

import (
	"encoding/json"

	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/jobs"
	"github.com/laurel/laurel/internal/store"
)

// Erase takes a player out of a LeaderJob or a DeliverJob. A message that is about
// them is dropped, and one that tells of their successor loses its previous_member.
func Erase(tx store.Tx, job *jobs.Job, player string) {
	b, _ := catalog.Lookup(tx, job.Board)
	if b.Rules != nil && b.PlayerPartitions && partitionOf(job) == player {
		jobs.Cancel(tx, job.ID)
		return
	}
	if b.Rules != nil && !b.OfPlayers() {
		return
	}
	if job.Kind() == LeaderJob {
		if w := store.FromJSON[watch](job.Payload); w.Leader == player {
			w.Leader = ""
			jobs.Amend(tx, job, w)
		}
		return
	}
	m := store.FromJSON[message](job.Payload)
	body := *store.FromJSON[map[string]json.RawMessage]([]byte(m.Body))
	named := store.FromJSON[struct {
		Member   string `json:"member"`
		Previous string `json:"previous_member"`
	}](body["data"])
	switch player {
	case named.Member:
		jobs.Cancel(tx, job.ID)
	case named.Previous:
		data := *store.FromJSON[map[string]json.RawMessage](body["data"])
		delete(data, "previous_member")
		body["data"] = store.MustJSON(data)
		m.Body = string(store.MustJSON(body))
		jobs.Amend(tx, job, m)
	}
}

func partitionOf(job *jobs.Job) string {
	if job.Kind() == LeaderJob {
		return store.FromJSON[watch](job.Payload).Partition
	}
	return store.FromJSON[struct{ Data Subject }]([]byte(store.FromJSON[message](job.Payload).Body)).Data.Partition
}
