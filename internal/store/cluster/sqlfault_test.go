package cluster

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	mysqldriver "github.com/go-sql-driver/mysql"

	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// cutter passes connections on to MySQL, and when armed cuts the next that commits.
type cutter struct {
	armed atomic.Bool
	// deliver lets the commit through first, so that only its reply is lost.
	deliver atomic.Bool
}

func (c *cutter) listen(t *testing.T, dsn string) string {
	cfg, err := mysqldriver.ParseDSN(dsn)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func(addr string) {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go c.relay(client, addr)
		}
	}(cfg.Addr)
	cfg.Addr = listener.Addr().String()
	return cfg.FormatDSN()
}

func (c *cutter) relay(client net.Conn, addr string) {
	defer client.Close()
	server, err := net.Dial("tcp", addr)
	if err != nil {
		return
	}
	defer server.Close()
	var cut atomic.Bool
	replied := make(chan struct{})
	go func() {
		defer close(replied)
		for buf := make([]byte, 1<<16); ; {
			n, err := server.Read(buf)
			if err != nil || cut.Load() {
				_, _ = io.Copy(io.Discard, server)
				return
			}
			_, _ = client.Write(buf[:n])
		}
	}()
	for buf := make([]byte, 1<<16); ; {
		n, err := client.Read(buf)
		if err != nil {
			return
		}
		if bytes.HasSuffix(buf[:n], []byte(";COMMIT")) && c.armed.CompareAndSwap(true, false) {
			if cut.Store(true); c.deliver.Load() {
				_, _ = server.Write(buf[:n])
				_ = server.(*net.TCPConn).CloseWrite()
				client.Close()
				<-replied
			}
			return
		}
		_, _ = server.Write(buf[:n])
	}
}

func TestConnectionLostAtCommit(t *testing.T) {
	p := newPair(t, 0)
	var c cutter
	opts := p.opts
	opts.MySQLDSN = c.listen(t, opts.MySQLDSN)
	s := open(t, opts)
	for i, deliver := range []bool{true, false} {
		c.deliver.Store(deliver)
		c.armed.Store(true)
		must(t, p.increment(s, "once"))
		if c.armed.Load() {
			t.Fatal("no commit was cut")
		}
		p.model["once"] = scored("once", i+1)
		p.wantHealthy()
	}
}

func TestOpenSnapshotsAreBounded(t *testing.T) {
	p := newPair(t, 0)
	var last store.Snapshot
	for range maxSnapshots {
		snapshot, err := p.a.Snapshot(t.Context())
		must(t, err)
		defer snapshot.Close()
		last = snapshot
	}
	brief, cancel := context.WithTimeout(t.Context(), retryPause)
	defer cancel()
	if _, err := p.a.Snapshot(brief); !errors.Is(err, errSnapshots) {
		t.Fatalf("one snapshot too many gave %v", err)
	}
	must(t, last.Close())
	next, err := p.a.Snapshot(t.Context())
	must(t, err)
	must(t, next.Close())
}

func TestHungNodeLosesTheLock(t *testing.T) {
	t.Parallel()
	p := newPair(t, 0)
	holding, resume := make(chan struct{}), make(chan struct{})
	hang := sync.OnceFunc(func() {
		close(holding)
		<-resume
	})
	result := make(chan error)
	go func() {
		result <- p.a.Update(t.Context(), func(tx store.Tx) error {
			if p.a.writer.base.session != nil {
				hang()
			}
			if tx.Edit(p.ref).Get([]byte("seat")) == nil {
				tx.Edit(p.ref).Put(scored("seat", 1))
			}
			return nil
		})
	}()
	<-holding
	p.put(p.b, scored("seat", 2))
	close(resume)
	if err := <-result; problem.CodeOf(err) != problem.Unavailable {
		must(t, err)
	}
	p.wantHealthy()
}

func TestMySQLIsDemotedAndCrashes(t *testing.T) {
	t.Parallel()
	server := mariadb.For(t)
	opts := options(t, standalone.Shared(t).URL(), mariadb)
	opts.MySQLDSN = server.Database(t)
	p := openPair(t, opts, 0)
	p.put(p.a, crowd(50, 0)...)
	p.wantExact()

	p.exec("SET GLOBAL max_allowed_packet = 4194304")
	if _, err := Open(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "max_allowed_packet") {
		t.Errorf("a server that takes only small packets gave %v, want a refusal", err)
	}

	p.exec("SET GLOBAL read_only = 1")
	if err := p.compare(p.b); problem.CodeOf(err) != problem.Unavailable {
		t.Errorf("a read from a demoted server gave %v, want a refusal", err)
	}

	server.Kill()
	for _, err := range []error{p.tryPut(p.a, scored("refused", 1)), p.compare(p.b), p.b.Ready(t.Context())} {
		if problem.CodeOf(err) != problem.Unavailable {
			t.Errorf("without MySQL got %v, want a refusal", err)
		}
	}
	must(t, server.Start())
	p.untilAvailable(func() error { return p.tryPut(p.a, scored("later", 1)) })
	p.wantHealthy()
}

var sqlTables = []string{"lock", "log", "tables", "rows", "rungs", "ranges", "state", "garbage"}

// copyFrom replaces the database's contents with those of another.
func (p *pair) copyFrom(source *pair) {
	cfg, err := mysqldriver.ParseDSN(source.opts.MySQLDSN)
	must(p, err)
	for _, table := range sqlTables {
		p.exec("DELETE FROM laurel_" + table)
		p.exec("INSERT INTO laurel_" + table + " SELECT * FROM " + cfg.DBName + ".laurel_" + table)
	}
	clear(p.model)
	for member, r := range source.model {
		p.model[member] = r
	}
}

func TestCopiedAndRestoredDatabases(t *testing.T) {
	p := newPair(t, 0)
	p.put(p.a, crowd(50, 0)...)
	opts := p.opts
	opts.MySQLDSN = mariadb.Shared(t).Database(t)
	backup := openPair(t, opts, 0)
	backup.copyFrom(p)

	// The copy shares Redis, the prefix, the table's id and the sequence numbers.
	p.put(p.a, scored("only in the original", 0))
	p.put(p.a, scored("also only there", 0))
	backup.put(backup.a, scored("only in the copy", 0))
	p.wantHealthy()
	backup.wantHealthy()
	if keys := p.keys("*:order"); len(keys) != 2 {
		t.Fatalf("the two databases use the keys %q, want one each", keys)
	}

	// Restored, the original is behind its index, and then level with it on another history.
	for _, commits := range []int{0, 1} {
		before := p.a.space()
		p.copyFrom(backup)
		for range commits {
			p.put(p.a, scored("after the restore", 0))
		}
		p.wantHealthy()
		if commits == 0 && p.a.space() == before {
			t.Error("the restored database still uses the keys of its former self")
		}
	}
}

func TestNodesStartTogether(t *testing.T) {
	opts := options(t, standalone.Shared(t).URL(), mariadb)
	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() {
			s, err := Open(t.Context(), opts)
			if err == nil {
				err = s.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()

	p := openPair(t, opts, 0)
	if n := p.count("laurel_log"); n != 1 {
		t.Errorf("the log starts with %d commits, want 1", n)
	}
	p.exec("UPDATE laurel_lock SET schema_version = 99")
	if _, err := Open(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "upgrade Laurel") {
		t.Errorf("opening a newer schema gave %v", err)
	}
}
