package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/catalog"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/moment"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// Export is one moment of a board, to be read at leisure. It must be closed.
type Export struct {
	service *Service
	moment  moment.Moment
	// only is the one partition to export, or store.AllPartitions.
	only string
	// live holds the live tables, and closed the partitions that are archived on their own.
	live   store.Snapshot
	closed map[string]moment.Moment
	// baseline is what the entries are compared with, if the address asks for that.
	baseline *moment.Moment
}

// Export opens the table at an address, or every table if it names no partition.
func (s *Service) Export(ctx context.Context, c Caller, at Address) (*Export, error) {
	e := &Export{service: s, only: cmp.Or(strings.Clone(at.Partition), store.AllPartitions)}
	find := func(r store.Reader, b *catalog.Board) error { return e.find(r, b, at) }
	// Tables that were live before and after their snapshot was taken were live in it.
	for held := (store.TableID{}); ; {
		if err := s.inspect(ctx, c, access.Reader, at.Board, find); err != nil {
			return nil, cmp.Or(err, e.Close())
		}
		tables := e.moment.Board.Table(e.only).TableID
		if tables == held || e.moment.Archive.Serial != 0 {
			return e, nil
		}
		err := e.Close()
		if err != nil {
			return nil, err
		}
		if e.live, err = s.store.Snapshot(ctx, tables); err != nil {
			return nil, err
		}
		held = tables
	}
}

func (e *Export) find(r store.Reader, b *catalog.Board, at Address) (err error) {
	finder := moment.Finder{Reader: r}
	if e.moment, err = finder.Find(b, at.Period, at.Snapshot); at.Partition != "" {
		err = cmp.Or(b.CheckPartition(at.Partition), err)
		finder.Narrow(&e.moment, at.Partition)
	}
	if e.baseline = nil; at.Compare != "" && err == nil {
		base, ok, baseErr := finder.Baseline(b, &e.moment, at.Compare)
		if err = baseErr; ok {
			e.baseline = &base
		}
	}
	if e.closed = map[string]moment.Moment{}; e.moment.Partial {
		for _, seal := range e.moment.Board.PartitionSeals(r) {
			m := e.moment
			if finder.Narrow(&m, seal.Partition); m.Archive.Serial != 0 || e.moment.Archive.Serial != 0 {
				e.closed[seal.Partition] = m
			}
		}
	}
	return cmp.Or(err, finder.Err())
}

// Each passes every entry in rank order, table by table, some at a time.
func (e *Export) Each(ctx context.Context, visit func(*standings.Listing) error) error {
	if plain := visit; e.baseline != nil {
		visit = func(l *standings.Listing) error {
			if err := e.compare(ctx, l); err != nil {
				return err
			}
			return plain(l)
		}
	}
	each := e.eachArchived
	if e.moment.Archive.Serial == 0 {
		each = e.eachLive
	}
	if err := each(ctx, visit); err != nil {
		return err
	}
	for _, partition := range slices.Sorted(maps.Keys(e.closed)) {
		if err := e.eachPage(ctx, e.closed[partition], partition, visit); err != nil {
			return err
		}
	}
	return nil
}

func (e *Export) compare(ctx context.Context, l *standings.Listing) error {
	return e.service.store.View(ctx, func(r store.Reader) error {
		finder, base := moment.Finder{Reader: r, Cache: e.service.archives}, *e.baseline
		if base.Archive.Serial == 0 {
			base = finder.In(&base.Board, base.Board.Period) // it may have been archived since
		}
		for i := range l.Entries {
			l.Entries[i].Was = 0 // a view may run more than once
		}
		l.Compare(finder.Table(&base, l.Partition))
		return finder.Err()
	})
}

func (e *Export) eachLive(ctx context.Context, visit func(*standings.Listing) error) error {
	var listing standings.Listing
	var walk standings.Walk
	return e.live.Rows(ctx, func(table store.TableID, rows []byte) error {
		if _, closed := e.closed[table.Partition]; closed {
			return nil
		}
		if table.Partition != listing.Partition {
			walk = standings.Walk{}
		}
		walk.Total = e.live.Len()
		listing.Reset(e.moment.Board.Rules, strings.Clone(table.Partition))
		for r := range row.All(rows) {
			listing.Entries = append(listing.Entries, walk.Next(&listing, r))
		}
		return visit(&listing)
	})
}

func (e *Export) eachArchived(ctx context.Context, visit func(*standings.Listing) error) error {
	if e.only != store.AllPartitions {
		return e.eachPage(ctx, e.moment, e.only, visit)
	}
	for from, more := "", true; more; {
		var partitions []string
		err := e.service.store.View(ctx, func(r store.Reader) error {
			partitions = e.moment.Archive.Partitions(r, from, limit.PageRows)
			return nil
		})
		for _, partition := range partitions {
			if from = partition + "\x00"; err == nil {
				err = e.eachPage(ctx, e.moment, partition, visit)
			}
		}
		if more = len(partitions) == limit.PageRows; err != nil {
			return err
		}
	}
	return nil
}

// eachPage reads a table that no longer changes.
func (e *Export) eachPage(ctx context.Context, m moment.Moment, partition string, visit func(*standings.Listing) error) error {
	var listing standings.Listing
	for q := (standings.PageQuery{Limit: limit.BatchRows}); q.Offset == 0 || q.Offset < listing.Total; q.Offset += q.Limit {
		err := e.service.store.View(ctx, func(r store.Reader) error {
			finder, narrowed := moment.Finder{Reader: r, Cache: e.service.archives}, m
			narrowed.Partial = m.Archive.Serial == 0
			table := finder.Table(&narrowed, partition)
			listing.Reset(narrowed.Board.Rules, partition)
			return cmp.Or(listing.Page(table, &q), finder.Err())
		})
		if err == nil && len(listing.Entries) > 0 {
			err = visit(&listing)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close releases the moment.
func (e *Export) Close() (err error) {
	if e.live != nil {
		err, e.live = e.live.Close(), nil
	}
	return err
}
