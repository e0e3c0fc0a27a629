package timetest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/laurel/laurel/internal/httpapi"
	"github.com/laurel/laurel/internal/intake"
	"github.com/laurel/laurel/internal/service"
	"github.com/laurel/laurel/internal/store/teststore"
)

// caller makes requests of a node over HTTP. In them @ stands for the id of the player who is to be erased.
type caller struct {
	t    *testing.T
	addr string
}

func (n *node) overHTTP(t *testing.T) caller {
	listener, server := must(net.Listen("tcp", "127.0.0.1:0")), httpapi.New(httpapi.Options{Logger: slog.New(slog.DiscardHandler)})
	server.Attach(n.Service)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		check(server.Shutdown(context.Background()))
	})
	return caller{t, listener.Addr().String()}
}

// try takes a line such as `PUT /players/@ {"profile":{}}`.
func (c caller) try(line string) (status int, reply string) {
	status, reply = c.send(line)
	return status, strings.ReplaceAll(reply, leaver, "@")
}

// raw returns a reply as a place to search.
func (c caller) raw(line string) map[string]string {
	_, reply := c.send(line)
	return map[string]string{line: reply}
}

func (c caller) send(line string) (status int, reply string) {
	words := append(strings.SplitN(strings.ReplaceAll(line, "@", leaver), " ", 3), "")
	request := must(http.NewRequestWithContext(c.t.Context(), words[0], "http://"+c.addr+"/v1"+words[1], strings.NewReader(words[2])))
	request.Header.Set("Authorization", "Bearer key")
	request.Header.Set("Content-Type", "application/json")
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// do makes one request for each line, and returns the last reply.
func (c caller) do(lines string) (reply string) {
	c.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		var status int
		if status, reply = c.try(strings.TrimSpace(line)); status >= 300 || strings.Contains(reply, `"error":{`) {
			c.t.Fatalf("%s: %d %s", line, status, reply)
		}
	}
	return reply
}

func (c caller) want(line string, parts ...string) {
	c.t.Helper()
	_, reply := c.try(line)
	for _, part := range parts {
		if !strings.Contains(reply, part) {
			c.t.Errorf("%s: no %s in %.3000s", line, part, reply)
		}
	}
}

const everyKindOfBoard = `
	PUT /boards/weekly {"period":{"every":"week"},"history":5,"rewards":[{"ranks":"1-3","grant":"gold"}]}
	PUT /boards/guilds {"source":{"boards":["weekly"],"by":"group","aggregate":"best"},"rewards":[{"ranks":1,"grant":"banner"}]}
	PUT /boards/vips {"source":{"boards":["weekly"],"segment":"vip"}}
	PUT /boards/crowd {"ties":"id_desc","hot":3,"ranking":"dense"}
	PUT /boards/bosses {"partitions":"independent","operator":"add"}
	PUT /boards/damage {"source":{"boards":["bosses"],"aggregate":"sum"}}
	PUT /boards/servers {"partitions":"exclusive","period":{"every":"week"}}
	PUT /boards/league {"period":{"every":"week"},"league":{"divisions":["low","high"],"cohort":4,"promote":1,"demote":1}}
	PUT /boards/rolling {"operator":"best","partitions":"independent","window":{"length":"30d","step":"1h"}}
	PUT /boards/guarded {"operator":"best","guard":{"rate":"9/d","max_attempts":9,"max_jump":100}}
	PUT /boards/fed {"operator":"set","feed":[{"event":"match","fields":{"score":"sum(recent(data.kills, 5))"}}]}
	PUT /boards/bonds {"partitions":"independent","player_partitions":true,"subject":"other"}
	PUT /boards/deleted {"history":2}`

const everyRelation = `
	PUT /players/@ {"profile":{"name":"Lea"}}
	PUT /groups/larks/members {"members":["@","stayer"]}
	PUT /segments/vip/members {"members":["@","stayer"]}
	PUT /segments/online/members/@ {"ttl":"300d"}
	PUT /draws/raffle {"segment":"vip","count":2}
	PUT /players/@/friends/stayer
	PUT /players/stayer/friends/@
	POST /players/@/recent/maps {"item":"dunes"}
	POST /players/@/checkins
	POST /events {"id":"1","type":"match","member":"@","data":{"kills":7}}
	DELETE /boards/bonds/partitions/@
	POST /boards/bonds/scores/batch {"scores":[{"member":"hero","score":2,"partition":"@"},{"member":"hero","score":1,"partition":"stayer"}]}
	PUT /boards/bonds/members/hero?partition=@ {"score":3}
	POST /boards/deleted/scores {"member":"@","score":1}
	DELETE /boards/deleted`

const everyScore = `
	POST /boards/weekly/scores/batch {"scores":[{"member":"@","score":9,"id":"a","meta":"mine"},{"member":"stayer","score":5}]}
	POST /boards/servers/scores/batch {"scores":[{"member":"@","score":9,"partition":"east"},{"member":"stayer","score":5,"partition":"east"}]}
	POST /boards/league/scores/batch {"scores":[{"member":"@","score":9},{"member":"stayer","score":5}]}
	POST /boards/rolling/scores {"member":"@","score":9,"partition":"p"}
	POST /boards/guarded/scores {"member":"@","score":9}`

func TestErasingAPlayerWhoHasUsedEverything(t *testing.T) {
	for name, prepare := range searchableStores {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			kind, storage := prepare(t)
			s := newSite(t, kind)
			api, other := s.overHTTP(t), s.anotherNode().overHTTP(t)
			playEverything(s, api)

			api.want("GET /players/@/export", `"profile":{"name":"Lea"}`, `"board":"weekly"`, `"period":"2027-W01"`, `"snapshot":"s"`,
				`"partition":"dragon"`, `"meta":"mine"`, `"division":"high"`, `"contributions":[`, `"state":"held"`, `"grant":"banner"`, `"group":"owls"`,
				`"friends":["stayer"]`, `"listed_by":1`, `"segment":"online"`, `"draws_won":["raffle"]`, `"item":"dunes"`, `"checkins":["2027-01-04"]`,
				`"active_days":["2027-01-04","2027-01-11"]`, `"recent_events":{"fed"`, `"action":"player.export"`,
				`"partitions":[{"board":"bonds","entries":[{"rank":1,"member":"hero","score":3`)
			// The other node has these archives in its cache when the player goes.
			const lastWeek, oldCrowd = "GET /boards/weekly/entries?period=previous&compare=none", "GET /boards/crowd/entries?snapshot=s&compare=none"
			other.want(lastWeek, `"member":"@"`)
			other.want(oldCrowd, `"member":"@"`)
			prizes := api.do("GET /players/stayer/rewards")
			if len(tracesIn(storage(), leaver)) == 0 {
				t.Fatal("the search does not find a player who is there")
			}

			api.do("DELETE /players/@")
			other.want(lastWeek, `{"total":2,"period":"2027-W01","entries":[{"rank":2,"member":"stayer"`)
			other.want(oldCrowd, `"total":701`, `"entries":[{"rank":1,"member":"m`)
			other.want("GET /boards/weekly/entries", `"total":1`, `"rank":1,"member":"stayer"`)
			other.want("GET /boards/guilds/members/larks", `"score":5`)
			other.want("GET /boards/guilds/members/larks?period=previous", `"score":9`)
			other.want("GET /boards/damage/entries", `"total":0`)
			other.want("GET /players/stayer/rewards", prizes)
			other.want(`POST /boards/crowd/scores {"member":"@","score":1,"at":"2027-01-05T00:00:00Z"}`, `"code":"forbidden"`)
			other.want(`POST /boards/bonds/scores {"member":"hero","score":1,"partition":"@","at":"2027-01-05T00:00:00Z"}`, `"code":"forbidden"`)
			other.want("GET /boards/bonds/entries?partition=stayer", `"total":1`)
			if strings.Contains(other.do(oldCrowd), "@") {
				t.Error("the player is still in the snapshot")
			}
			s.wantNoTrace()
			if backup := api.raw("GET /backup"); tracesIn(backup, leaver) != nil || tracesIn(backup, bystander) == nil {
				t.Errorf("a backup must hold the bystander, and none of these: %v", tracesIn(backup, leaver))
			}

			s.wait(time.Minute)
			if slices.Contains(s.jobKinds(), "purge") {
				t.Fatalf("the purge is not done: %s", api.do("GET /jobs"))
			}
			eventually(t, func() string { return strings.Join(tracesIn(storage(), leaver), "\n") })
			if len(tracesIn(storage(), bystander)) == 0 {
				t.Error("the search no longer finds a player who is there")
			}
			api.want("POST /check?repair=true", `"faults":[]`, `"repaired":[]`)
			other.want("GET /boards/crowd/members/m0", `"total":700`)

			var left map[string]any
			check(json.Unmarshal([]byte(api.do("GET /players/@/export")), &left))
			for key, value := range left {
				if text := fmt.Sprint(value); key != "member" && key != "audit" && !slices.Contains([]string{"[]", "map[]", "<nil>", "0"}, text) {
					t.Errorf("the export still has %s: %s", key, text)
				}
			}
		})
	}
}

// playEverything leaves the player in every place that can hold one.
func playEverything(s *site, api caller) {
	refuser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	s.t.Cleanup(refuser.Close)
	api.do(everyKindOfBoard + "\n" + `PUT /webhooks/down {"url":"` + refuser.URL + `","boards":["weekly","guarded","bonds"]}`)
	api.do("PUT /groups/owls/members/@")
	s.wait(time.Second)
	api.do(everyRelation + everyScore + `
		PUT /players/` + bystander + ` {"profile":{"name":"By"}}
		POST /boards/bosses/scores/batch {"scores":[{"member":"@","score":1,"partition":"dragon"},{"member":"@","score":1,"partition":"troll"},{"member":"@","score":1,"partition":"wiped"}]}
		POST /boards/bosses/snapshots
		POST /boards/servers/snapshots
		POST /boards/bosses/partitions/dragon/close
		DELETE /boards/bosses/partitions/wiped`)

	// The player's key becomes the border of the hot tier.
	crowd := ladder("", 700)
	s.submit("crowd", append(crowd, entry{member: leaver, score: 698})...)
	api.do(`POST /boards/crowd/snapshots {"id":"s"}`)
	s.wait(7*day + time.Hour)
	api.do(everyScore + `
		POST /boards/rolling/scores {"member":"@","score":10,"partition":"p"}
		POST /boards/guarded/scores {"member":"@","score":9000}
		PUT /boards/weekly/members/@ {"score":8,"reason":"a bug"}
		PUT /players/@/ban {"reason":"a mistake"}
		DELETE /players/@/ban`)
	s.wait(2 * time.Second)
}

func TestAnErasureDropsThePlayersDeadLetters(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		s.define("fed", `{"operator":"add","feed":[{"event":"match","fields":{"score":"data.kills"}}]}`)
		consume := func(partition int32, events string) {
			record := intake.Record{Partition: partition, After: intake.Position{Next: 1}, Value: []byte(strings.ReplaceAll(events, "@", leaver))}
			record.Parse()
			must(s.Consume(s.ctx, s.admin, &intake.Batch{Log: intake.Log{Topic: "t"}, Records: []intake.Record{record}, From: map[int32]intake.Position{partition: intake.Start}}))
		}
		const others = 120 // more than one step of the erasure reads
		consume(0, "["+strings.Repeat(`{"type":"match","member":"stayer"},`, others)+`{"type":"match","member":"@"},{"member":"@","at":1}]`)
		consume(1, `{"member": "@", "data": {`)
		check(s.ErasePlayer(s.ctx, s.admin, leaver))
		consume(2, `{"type":"match","member":"@","at":"2027-01-01T00:00:00Z","data":{"kills":1}}`)
		if left := len(must(s.DeadLetters(s.ctx, s.admin, "t", []int32{0, 1, 2}, 3, 1000))); left != others {
			t.Errorf("%d letters wait, want %d", left, others)
		}
		s.wantNoTrace()
	})
}

func TestALiftedBanDoesNotBringAnErasedPartitionBack(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		api := s.overHTTP(t)
		api.do(`
			PUT /boards/b {"partitions":"independent","player_partitions":true}
			POST /boards/b/scores/batch {"scores":[{"member":"eve","score":1,"partition":"@"},{"member":"eve","score":1,"partition":"bo"}]}
			PUT /players/eve/ban {}
			DELETE /boards/b/partitions/@
			POST /boards/b/scores {"member":"cy","score":1,"partition":"@"}
			PUT /players/cy/ban {}`)
		s.skip(time.Second)
		api.do("DELETE /players/@\nDELETE /players/eve/ban\nDELETE /players/cy/ban")
		api.want("GET /boards/b/entries?partition=bo", `"total":1`)
		s.wantNoTrace()
	})
}

func TestABanOutlastsErasure(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		api := s.overHTTP(t)
		api.do(`
			PUT /boards/b {}
			PUT /boards/things {"subject":"other"}
			POST /boards/things/scores {"member":"ann","score":1}
			POST /boards/b/scores {"member":"ann","score":77}
			PUT /players/ann/ban {"reason":"cheating"}`)
		api.want("GET /players/ann/export", `"reason":"cheating"`, `"hidden":[`, `"score":77`)
		api.do("DELETE /players/ann")
		api.want(`POST /boards/b/scores {"member":"ann","score":1}`, `"code":"banned"`)
		api.want("GET /boards/things/members/ann", `"rank":1`)
		api.do("DELETE /players/ann/ban")
		api.want("GET /boards/b/entries", `"total":0`)
	})
}

// newClosing defines a board whose period has the player in first place.
func (s *site) newClosing(id string) service.Address {
	s.define(id, `{"period":{"every":"manual"},"partitions":"exclusive","rewards":[{"ranks":"1-2","grant":1}]}`)
	s.submit(id, append(ladder("p", 2), entry{partition: "p", member: leaver, score: 9})...)
	return service.Address{Board: id}
}

func TestWorkInFlightCannotBringAPlayerBack(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *site) {
		other := s.anotherNode()
		for commit, struck := 1, true; struck; commit++ {
			at, commits, erased := s.newClosing(fmt.Sprint("b", commit)), 0, make(chan error, 1)
			s.store.afterCommit = func() error {
				if commits++; commits == commit {
					go func() { erased <- other.ErasePlayer(s.ctx, other.admin, leaver) }()
					eventually(t, func() string {
						if len(erased) == 0 && !slices.Contains(other.jobKinds(), "erase") {
							return "the erasure has not begun"
						}
						return ""
					})
				}
				return nil
			}
			must(s.TakeSnapshot(s.ctx, s.admin, at.Board, ""))
			must(s.Close(s.ctx, s.admin, at))
			if s.store.afterCommit, struck = nil, commits >= commit; struck {
				check(<-erased)
				s.wantNoTrace()
				check(s.DeleteBoard(s.ctx, s.admin, at.Board))
			} else if commit < 10 {
				t.Fatalf("the work took only %d commits", commits)
			}
			s.skip(time.Second)
		}
	})
}

func TestAnErasureResumesAfterAFault(t *testing.T) {
	s := newSite(t, teststore.Embedded)
	s.eachFault(8, func(f fault) bool {
		at := s.newClosing("b")
		must(s.TakeSnapshot(s.ctx, s.admin, at.Board, ""))
		must(s.Close(s.ctx, s.admin, at))
		struck := s.suffer(f, func() { _ = s.ErasePlayer(s.ctx, s.admin, leaver) })
		s.wait(pastLease)
		s.wantNoTrace()
		equal(t, f.String(), s.top(service.Address{Board: "b", Partition: "p", Period: "1"}), []entry{{"p", 2, "m0", 2, 0}, {"p", 3, "m1", 1, 0}})
		check(s.DeleteBoard(s.ctx, s.admin, "b"))
		return struck
	})
}
