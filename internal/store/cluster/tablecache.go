package cluster

import (
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

const maxCachedTables = 1 << 17

// tableCache holds some tables' records, by board so that dropping one costs no search.
type tableCache struct {
	boards map[uint64]map[store.TableID]cachedTable
	size   int
}

// cachedTable is a record, or stands in for one that a session is loading. A
// commit that touches the table replaces it, and then the load is not kept.
type cachedTable struct {
	table  *record.Table
	loader *truth.Session
}

func (c *tableCache) get(name store.TableID) cachedTable { return c.boards[name.Board][name] }

func (c *tableCache) put(name store.TableID, t cachedTable) {
	if _, replaces := c.boards[name.Board][name]; !replaces {
		if c.size++; c.size > maxCachedTables {
			c.evictOne()
		}
	}
	if c.boards == nil {
		c.boards = make(map[uint64]map[store.TableID]cachedTable)
	}
	if c.boards[name.Board] == nil {
		c.boards[name.Board] = make(map[store.TableID]cachedTable)
	}
	c.boards[name.Board][name] = t
}

func (c *tableCache) evictOne() {
	for board, tables := range c.boards {
		for victim := range tables {
			if delete(tables, victim); len(tables) == 0 {
				delete(c.boards, board)
			}
			c.size--
			return
		}
	}
}

func (c *tableCache) dropBoard(board uint64) {
	c.size -= len(c.boards[board])
	delete(c.boards, board)
}
