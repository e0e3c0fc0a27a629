package cluster

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/store/cluster/record"
	"github.com/laurel/laurel/internal/store/cluster/truth"
)

const recentMarks = 1 << 12

// mirror is what a node remembers of MySQL: the resident spaces and some tables'
// records. It applies every commit's summary in order, so all of it is at least
// as new as head, and exactly that while the node holds the write lock.
type mirror struct {
	db       *truth.DB
	resident atomic.Pointer[resident]
	pages    pageCache

	mu     sync.RWMutex
	head   record.Head
	recent [recentMarks]record.Mark
	tables tableCache

	reloading sync.Mutex

	asking  sync.Mutex
	next    *refreshRound
	polling bool
}

type refreshRound struct {
	done chan struct{}
	err  error
}

// refresh catches up with every commit made before the call. Callers share a
// query, but never one that was sent before they arrived.
func (m *mirror) refresh(ctx context.Context) error { return m.startRefresh().wait(ctx) }

func (m *mirror) startRefresh() *refreshRound {
	m.asking.Lock()
	defer m.asking.Unlock()
	if m.next == nil {
		m.next = &refreshRound{done: make(chan struct{})}
	}
	if !m.polling {
		m.polling = true
		go m.poll()
	}
	return m.next
}

func (r *refreshRound) wait(ctx context.Context) error {
	if err := await(ctx, r.done); err != nil {
		return err
	}
	return r.err
}

func (m *mirror) poll() {
	for {
		runtime.Gosched() // let the callers that are ready to run join this round
		m.asking.Lock()
		round := m.next
		m.next, m.polling = nil, round != nil
		m.asking.Unlock()
		if round == nil {
			return
		}
		session := m.db.Poll(context.Background())
		round.err = m.catchUp(context.Background(), session)
		_ = session.Close() // catchUp has reported what matters
		close(round.done)
	}
}

// catchUp also sends whatever the session has queued.
func (m *mirror) catchUp(ctx context.Context, session *truth.Session) error {
	for {
		from := m.newest().Mark
		if commits, ok := session.Follow(from); ok {
			m.advance(commits...)
			return nil
		}
		if err := session.Err(); err != nil {
			return err
		}
		if err := m.reload(ctx, from); err != nil {
			return err
		}
	}
}

// reload starts afresh, unless another caller has moved on from the stale mark.
func (m *mirror) reload(ctx context.Context, stale record.Mark) error {
	m.reloading.Lock()
	defer m.reloading.Unlock()
	if m.newest().Mark != stale {
		return nil
	}
	session := m.db.Snapshot(ctx)
	head := session.Head()
	var pairs []store.Pair
	session.Scan(nil, residentEnd(), store.MaxSpan, func(p store.Pair) { pairs = append(pairs, p) })
	if err := session.Finish(); err != nil {
		return err
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.head.Mark == stale {
		m.head, m.tables = head, tableCache{}
		m.pages.clear()
		clear(m.recent[:])
		m.recent[head.Seq%recentMarks] = head.Mark
		m.resident.Store(newResident().with(pairs))
	}
	return nil
}

// advance applies the commits that follow on from head. Others it has seen already.
func (m *mirror) advance(commits ...*record.Commit) {
	if len(commits) == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range commits {
		if c.Prev != m.head.Mark {
			continue
		}
		m.head, m.recent[c.Seq%recentMarks] = c.Head, c.Mark
		if len(c.Pairs) > 0 {
			m.resident.Store(m.resident.Load().with(c.Pairs))
		}
		for _, t := range c.Tables {
			m.pages.carry(t)
			m.tables.put(t.Name, cachedTable{table: t})
		}
		for _, board := range c.DroppedBoards {
			m.tables.dropBoard(board)
		}
	}
}

func (m *mirror) newest() record.Head {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.head
}

func (m *mirror) space() uint64 { return m.newest().Space }

// table returns a table's record, or nil if it has to be loaded.
func (m *mirror) table(name store.TableID) *record.Table {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.tables.get(name).table
}

// load returns the records of tables, and keeps the names. It also sends
// whatever the session has queued, and leaves head no older than the records.
func (m *mirror) load(ctx context.Context, session *truth.Session, names []store.TableID) (map[store.TableID]*record.Table, error) {
	loaded := make(map[store.TableID]*record.Table, len(names))
	m.mu.Lock()
	for _, name := range names {
		loaded[name] = &record.Table{Name: name}
		if m.tables.get(name).table == nil {
			m.tables.put(name, cachedTable{loader: session})
		}
	}
	m.mu.Unlock()

	session.Tables(names, func(t *record.Table) { loaded[t.Name] = t })
	if err := m.catchUp(ctx, session); err != nil {
		return nil, err
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	for name, t := range loaded {
		if m.tables.get(name).loader == session {
			m.tables.put(name, cachedTable{table: t})
		}
	}
	return loaded, nil
}

// knows reports whether mark is that of a recent commit of this database.
func (m *mirror) knows(ctx context.Context, mark record.Mark) (bool, error) {
	if mark.Seq > m.newest().Seq {
		if err := m.refresh(ctx); err != nil {
			return false, err
		}
	}
	return m.remembers(mark), nil
}

func (m *mirror) remembers(mark record.Mark) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.recent[mark.Seq%recentMarks] == mark
}
