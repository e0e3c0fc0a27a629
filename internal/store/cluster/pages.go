package cluster

import (
	"sync"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/index"
	"github.com/laurel/laurel/internal/store/cluster/record"
)

const (
	pageCacheBytes  = 32 << 20
	cachedPageBytes = pageCacheBytes / 64
	pageOverhead    = 256
)

// pageCache keeps the pages that are counted from a table's ends, which many
// readers share. One serves only a reader whose table has the same mark.
type pageCache struct {
	mu    sync.RWMutex
	pages map[pageKey]cachedPage
	bytes int
}

type pageKey struct {
	table uint64
	query index.Query
}

type cachedPage struct {
	mark record.Mark
	page store.Page
}

func (k *pageKey) cost(page *store.Page) int {
	return pageOverhead + len(k.query.Low) + len(k.query.High) + cap(page.Rows)
}

func shared(op *index.Op) bool {
	return op.Kind == index.Read && (op.Anchor == store.AtTop || op.Anchor == store.AtBottom)
}

// answer reports whether the cache had all that t asked.
func (c *pageCache) answer(t *viewTable) bool {
	if !shared(t.asked[0]) {
		return false
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, op := range t.asked {
		cached := c.pages[pageKey{t.table.ID, op.Query}]
		if cached.mark != t.table.Mark {
			return false
		}
		op.Page = cached.page
	}
	t.accept(t.table.Rows)
	return true
}

// keep remembers t's answers, which are as of mark.
func (c *pageCache) keep(t *viewTable, mark record.Mark) {
	for _, op := range t.known {
		if shared(op) && cap(op.Page.Rows) <= cachedPageBytes {
			c.put(pageKey{t.table.ID, op.Query}, cachedPage{mark, op.Page})
		}
	}
}

func (c *pageCache) put(key pageKey, p cachedPage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pages == nil || c.bytes > pageCacheBytes {
		c.pages, c.bytes = make(map[pageKey]cachedPage), 0
	}
	if old, ok := c.pages[key]; ok {
		c.bytes -= key.cost(&old.page)
	}
	c.pages[key] = p
	c.bytes += key.cost(&p.page)
}
