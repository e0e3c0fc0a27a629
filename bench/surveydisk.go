package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/laurel/laurel/internal/httpapi"
	core "github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store/embedded"
	"github.com/laurel/laurel/internal/testserver"
)

const slowSync = 10 * time.Millisecond

// surveySlowDisk shows that writers share a sync, and that readers wait for none.
func (b *bench) surveySlowDisk(members int) error {
	p := &population{members: members, shape: uniform}
	return b.withSlowDisk(func(s *service) error {
		if err := errors.Join(s.call(http.MethodPut, boardPath, "{}", nil), s.fill(p)); err != nil {
			return err
		}
		printHeading(fmt.Sprintf("A disk that takes %v to sync, embedded: %v", slowSync, p),
			"Writers", "Submits /s", "Submit, median", "My rank, median", "My rank, worst")
		return each([]int{1, 32, 256}, func(writers int) error {
			var writes outcome
			reads, err := beside(s.Addr, load{conns: 1, perSecond: 1000, request: p.myRank}, func() error {
				return workload{load: load{conns: writers, request: p.submit}}.run(s, b.duration/2, &writes)
			})
			if err == nil && slices.Min(writes.latencies) < slowSync {
				err = errors.New("a submit was answered sooner than a sync can end")
			}
			if err == nil {
				printRow(strconv.Itoa(writers), whole(writes.rate()), brief(medianOf(writes.latencies)), brief(medianOf(reads.latencies)), brief(reads.worst()))
			}
			return err
		})
	})
}

// withSlowDisk runs measure on a server in this process, whose every sync is delayed.
func (b *bench) withSlowDisk(measure func(*service) error) (err error) {
	dir, err := os.MkdirTemp(b.dir, "slow")
	if err != nil {
		return err
	}
	quiet := slog.New(slog.DiscardHandler)
	st, err := embedded.Open(dir, embedded.Options{Logger: quiet, FS: slowDisk{vfs.Default}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, st.Close()) }()
	svc, err := core.New(st, core.Options{AdminKey: adminKey, Logger: quiet})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	door := httpapi.New(httpapi.Options{Logger: quiet})
	door.Attach(svc)
	served := make(chan error)
	go func() { served <- door.Serve(listener) }()
	err = measure(&service{Process: &testserver.Process{Addr: listener.Addr().String()}})
	return errors.Join(err, door.Shutdown(context.Background()), <-served)
}

// slowDisk delays the syncs of the files that it makes. Pebble's errorfs would miss those of a log that is reused.
type slowDisk struct{ vfs.FS }

func (d slowDisk) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return slowed(d.FS.Create(name, category))
}

func (d slowDisk) ReuseForWrite(old, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return slowed(d.FS.ReuseForWrite(old, name, category))
}

func slowed(file vfs.File, err error) (vfs.File, error) {
	if err != nil {
		return nil, err
	}
	return slowFile{file}, nil
}

type slowFile struct{ vfs.File }

func (f slowFile) Sync() error {
	time.Sleep(slowSync)
	return f.File.Sync()
}

func (f slowFile) SyncData() error {
	time.Sleep(slowSync)
	return f.File.SyncData()
}
