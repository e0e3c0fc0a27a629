package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/testserver"
)

var adminKey = rand.Text()

var errWrongAnswer = errors.New("wrong answer")

// Servers restart, so a connection is not kept.
var httpClient = &http.Client{Timeout: replyTimeout, Transport: &http.Transport{DisableKeepAlives: true}}

// service is a process that answers Laurel's HTTP routes.
type service struct {
	*testserver.Process
	// backends are the servers that it keeps its data in.
	backends []*testserver.Process
}

// build compiles one of the module's commands.
func (b *bench) build(pkg string) (string, error) {
	binary := filepath.Join(b.dir, filepath.Base(pkg))
	return binary, runCommand(exec.Command("go", "build", "-o", binary, "github.com/laurel/laurel/"+pkg))
}

func runCommand(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// startService runs a command, in a directory of its own, with --http added.
func startService(command ...string) (*service, error) {
	binary, err := filepath.Abs(command[0])
	if err != nil {
		return nil, err
	}
	p, err := testserver.NewProcess()
	if err != nil {
		return nil, err
	}
	s := &service{Process: p}
	p.Command = append(append([]string{binary}, command[1:]...), "--http", p.Addr)
	p.Env = []string{"LAUREL_ADMIN_KEY=" + adminKey, "LAUREL_RESP=off"}
	p.Ready = func() bool { return s.call(http.MethodGet, "/readyz", "", nil) == nil }
	if err := p.Start(); err != nil {
		p.Close()
		return nil, err
	}
	return s, nil
}

// withEmbedded runs measure on a new Laurel with one empty board.
func (b *bench) withEmbedded(definition string, measure func(*service) error) error {
	laurel, err := startService(b.laurel, "serve", "--resp", "off", "--data", "data")
	if err != nil {
		return err
	}
	defer laurel.Close()
	if err := laurel.call(http.MethodPut, boardPath, definition, nil); err != nil {
		return err
	}
	return measure(laurel)
}

// call makes one request, and decodes its reply unless that is nil.
func (s *service) call(method, path, body string, reply any) error {
	return s.exchange(method, path, body, func(answer io.Reader) error {
		text, err := io.ReadAll(answer)
		if err != nil || reply == nil {
			return err
		}
		return json.Unmarshal(text, reply)
	})
}

// stream has read take the reply to a GET as it arrives.
func (s *service) stream(path string, read func(io.Reader) error) error {
	return s.exchange(http.MethodGet, path, "", read)
}

func (s *service) exchange(method, path, body string, read func(io.Reader) error) error {
	request, err := http.NewRequest(method, "http://"+s.Addr+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+adminKey)
	request.Header.Set("Content-Type", "application/json")
	response, err := httpClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		text, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, text)
	}
	return read(response.Body)
}

// standing is what all servers must agree on in a reply. Members are left out
// of pages because servers break ties differently.
type standing struct {
	Total, Score int64
	Entries      []struct{ Rank, Score int64 }
}

func (s *service) standing(path string) (reply standing, err error) {
	err = s.call(http.MethodGet, boardPath+path, "", &reply)
	return reply, err
}

func (s *service) wantStanding(path string, want standing) error {
	got, err := s.standing(path)
	if err == nil && !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%s: %w: %+v in place of %+v", path, errWrongAnswer, got, want)
	}
	return err
}

func memberPath(member int) string { return string(appendMember([]byte("/members/"), member)) }

// wantTotal fails unless the table that query names has that many members.
func (s *service) wantTotal(query string, members int) error {
	reply, err := s.standing("/entries" + query)
	if err == nil && reply.Total != int64(members) {
		return fmt.Errorf("the board has %d members, not %d", reply.Total, members)
	}
	return err
}

// fill loads a population through batches.
func (s *service) fill(p *population) error {
	if _, err := batches(p.members, limit.BatchRows, p.appendFirst).run(context.Background(), s.Addr); err != nil {
		return err
	}
	return s.wantTotal("", p.members)
}

// settle waits for work that the service does in the background.
func (s *service) settle() error { return settle(append(s.backends, s.Process)...) }
