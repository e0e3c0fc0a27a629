package cluster

import (
	"bytes"
	"sync"

	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

const (
	pageCacheBytes  = 32 << 20
	cachedPageBytes = pageCacheBytes / 64
	pageOverhead    = 512
	pagesPerTable   = 64
)

// pageCache keeps the pages that many readers share. One serves only a reader
// whose table has the page's mark.
type pageCache struct {
	mu     sync.RWMutex
	tables map[uint64]map[index.Query]*cachedPage
	// bytes counts all that was put since the cache was last emptied.
	bytes int
}

type cachedPage struct {
	mark record.Mark
	page store.Page
	// last is the last key of a full page without bounds, counted from the top:
	// no change behind that key alters such a page. It is nil for any other.
	last []byte
}

// answer reports whether the cache had all that t asked.
func (c *pageCache) answer(t *viewTable) bool {
	if !t.asked[0].Shared() {
		return false
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, op := range t.asked {
		cached := c.tables[t.table.ID][op.Query]
		if cached == nil || cached.mark != t.table.Mark {
			return false
		}
		op.Page = cached.page
	}
	t.accept(t.table.Rows, t.table.Mark)
	return true
}

// keep remembers t's answers, which are as of mark.
func (c *pageCache) keep(t *viewTable, mark record.Mark) {
	for _, op := range t.known {
		if op.Shared() && cap(op.Page.Rows) <= cachedPageBytes {
			c.put(t.table.ID, op, mark)
		}
	}
}

func (c *pageCache) put(table uint64, op *index.Op, mark record.Mark) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.tables[table][op.Query]; old != nil && old.mark.Seq >= mark.Seq {
		return
	}
	if c.tables == nil || c.bytes > pageCacheBytes {
		c.tables, c.bytes = make(map[uint64]map[index.Query]*cachedPage), 0
	}
	if n := len(c.tables[table]); n == 0 || n >= pagesPerTable {
		c.tables[table] = make(map[index.Query]*cachedPage)
	}
	cached := &cachedPage{mark: mark, page: op.Page}
	if op.Anchor == store.AtTop && !op.HasLow && !op.HasHigh && !op.Inward && op.Page.Count == op.Limit {
		for r := range row.All(op.Page.Rows) {
			cached.last = r.Key()
		}
	}
	c.tables[table][op.Query] = cached
	c.bytes += pageOverhead + len(op.Low) + len(op.High) + cap(op.Page.Rows)
}

// carry moves the pages that a commit has left as they were on to its mark.
func (c *pageCache) carry(t *record.Table) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for query, cached := range c.tables[t.ID] {
		if cached.mark == t.Prev && cached.last != nil && bytes.Compare(cached.last, t.Untouched) < 0 {
			cached.mark, cached.page.Total, cached.page.High = t.Mark, t.Rows, t.Rows
		} else if cached.mark != t.Mark {
			delete(c.tables[t.ID], query)
		}
	}
}

func (c *pageCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tables = nil
}
