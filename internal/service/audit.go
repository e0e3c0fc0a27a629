package service

import (
	"strings"

	"github.com/laurel/laurel/internal/audit"
	"github.com/laurel/laurel/internal/store"
)

// audit logs an administrative act within its transaction. Neither target nor detail may name a player.
func (s *Service) audit(tx store.Tx, c Caller, action, target, detail string) {
	s.auditAbout(tx, c, action, target, "", detail)
}

// auditAbout is audit for an act that concerns a player, whose erasure takes their id and the detail out of the entry.
func (s *Service) auditAbout(tx store.Tx, c Caller, action, target, player, detail string) {
	audit.Add(tx, audit.Entry{At: s.now(), Actor: c.Name(), Action: action, Target: target, Member: player, Detail: detail})
}

func definitionNote(created bool, opts PutOptions) string {
	switch {
	case created:
		return "created"
	case opts.Force:
		return "changed by force"
	}
	return "changed"
}

func tableNote(period, partition string) string {
	var parts []string
	if period != "" {
		parts = append(parts, "period "+period)
	}
	if partition != "" {
		parts = append(parts, "partition "+partition)
	}
	return strings.Join(parts, ", ")
}
