package access

import (
	"fmt"
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/laurel/laurel/internal/problem"
)

// The rates that a server has unless it is told otherwise. A page that polls
// makes a few requests a second, so an address has room for a school.
const (
	DefaultAnonymousRate = 5_000
	DefaultPlayerRate    = 100
)

// visitorsKept bounds the memory of a Throttle, and again of known tokens, to about 20 MB. Whoever is forgotten has been quiet the longest.
const visitorsKept = 1 << 16

// Rates are requests a second on one node, for each address without a key and for each player. 0 is no limit.
type Rates struct{ Anonymous, Player int }

// visitor is a caller without a key: an address or a player.
type visitor struct {
	network netip.Prefix
	player  string
}

// Throttle holds callers to their rates. A second's worth of requests may come at once.
type Throttle struct {
	rates Rates
	now   func() time.Time

	mu       sync.Mutex
	visitors *simplelru.LRU[visitor, *rate.Limiter]
}

// NewThrottle returns a Throttle that has seen nobody.
func NewThrottle(rates Rates, now func() time.Time) *Throttle {
	visitors, _ := simplelru.NewLRU[visitor, *rate.Limiter](visitorsKept, nil) // only a size below 1 fails
	return &Throttle{rates: rates, now: now, visitors: visitors}
}

func newLimiter(perSecond int) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(perSecond), perSecond)
}

// Admit counts one request. The address matters only for an anonymous caller.
func (t *Throttle) Admit(c Caller, from netip.Addr) error {
	switch {
	case c.Metered():
		return t.take(c.grant.limiter, "this key")
	case c.role == Player && t.rates.Player > 0:
		return t.take(t.limiterOf(visitor{player: c.player}, t.rates.Player), "a player")
	case c.role == Anonymous && t.rates.Anonymous > 0:
		return t.take(t.limiterOf(visitor{network: networkOf(from)}, t.rates.Anonymous), "an address without a key")
	}
	return nil
}

// networkOf takes an IPv6 network as one address, since whoever has one of its addresses has them all.
func networkOf(addr netip.Addr) netip.Prefix {
	addr = addr.Unmap()
	network, _ := addr.Prefix(min(addr.BitLen(), 64)) // the length is within the address's
	return network
}

func (t *Throttle) limiterOf(v visitor, perSecond int) *rate.Limiter {
	t.mu.Lock()
	defer t.mu.Unlock()
	limiter, known := t.visitors.Get(v)
	if !known {
		limiter = newLimiter(perSecond)
		t.visitors.Add(v, limiter)
	}
	return limiter
}

func (t *Throttle) take(limiter *rate.Limiter, who string) error {
	if limiter.AllowN(t.now(), 1) {
		return nil
	}
	return &problem.Error{
		Code:       problem.RateLimited,
		Detail:     fmt.Sprintf("%s may make %d requests a second: slow down", who, limiter.Burst()),
		RetryAfter: time.Second,
	}
}
