package service

import (
	"context"
	"strings"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/audit"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/scores"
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

// auditTable logs an act on a table of w's board. The member, whose entry it concerns, and the detail may be empty.
func (s *Service) auditTable(w *scores.Writer, c Caller, action, periodID, partition, member, detail string) {
	e := audit.Entry{At: s.now(), Actor: c.Name(), Action: action, Target: w.Board.ID, Member: member, Detail: tableNote(w.Board.PeriodName(periodID), partition)}
	if detail != "" && e.Detail != "" {
		e.Detail = " (" + e.Detail + ")"
	}
	if e.Detail = detail + e.Detail; member != "" && !w.Board.OfPlayers() {
		e.Member, e.Detail = "", member+": "+e.Detail // the erasure of a player with that id must leave it
	}
	if w.Board.PlayerPartitions {
		e.Owner = partition
	}
	audit.Add(w.Tx, e)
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

// auditAlone logs an act that has no transaction. It goes ahead even if the log
// cannot be written, since backups and repairs are for a store that is in trouble.
func (s *Service) auditAlone(ctx context.Context, c Caller, action string) {
	err := s.store.Update(ctx, func(tx store.Tx) error {
		s.audit(tx, c, action, "", "")
		return nil
	})
	if err != nil {
		s.log.Warn("could not write to the audit log", "actor", c.Name(), "action", action, "error", err)
	}
}

// Audit returns up to pageSize of the acts that a filter selects, newest first, and the cursor of the next page if there may be one.
func (s *Service) Audit(ctx context.Context, c Caller, filter audit.Filter, cursor string, pageSize int) (entries []*audit.Entry, next string, err error) {
	if err := checkPageSize(pageSize); err != nil {
		return nil, "", err
	}
	err = s.oversee(ctx, c, access.Admin, func(r store.Reader) (err error) {
		entries, next, err = audit.List(r, filter, cursor, pageSize)
		return err
	})
	return entries, next, err
}

// ExpireAudit removes the entries that are older than limit.AuditAge.
func (s *Service) ExpireAudit(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		err = s.store.Update(ctx, func(tx store.Tx) error {
			more = audit.Expire(tx, s.now()-int64(limit.AuditAge))
			return nil
		})
	}
	return err
}
