package access

import (
	"context"
	"crypto/sha256"
	"math"
	"strconv"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

const never = math.MaxInt64

type digest = [sha256.Size]byte

// grant is one text of a key as this node knows it. It lasts from when the node
// first reads it until it is revoked or expires, so connections can hold on to it.
type grant struct {
	key  *Key
	hash digest
	// name stands for the grant in the tokens that it issues.
	name string
	// limiter is shared by the texts of one key, and nil without a rate.
	limiter *rate.Limiter
	// until is when it expires. A rotation brings that forward.
	until atomic.Int64

	// ctx ends with the grant. It is nil for those that are not stored, which never end.
	ctx context.Context
	end context.CancelFunc
}

func lastingGrant(name string) *grant {
	g := &grant{key: &Key{Name: name}, name: name}
	g.until.Store(never)
	return g
}

func (g *grant) stored() bool { return g.ctx != nil }

// grants is one reading of the stored keys. Its maps never change.
type grants struct {
	revision string
	// tokenSecret is nil until the first token is issued.
	tokenSecret []byte
	byHash      map[digest]*grant
	byName      map[string]*grant
	// tokens are those that passed under this reading, by their hashes: parsing one costs more than most requests do.
	tokens *lru.Cache[digest, Caller]
}

func newGrants() *grants {
	tokens, _ := lru.New[digest, Caller](visitorsKept) // only a size below 1 fails
	return &grants{byHash: map[digest]*grant{}, byName: map[string]*grant{}, tokens: tokens}
}

// next returns the grants of keys. It carries over those that remain, and ends the others.
func (all *grants) next(keys []*Key) *grants {
	limiters := map[string]*rate.Limiter{}
	for _, g := range all.byHash {
		limiters[g.key.ID] = g.limiter
	}
	fresh := newGrants()
	add := func(k *Key, hash []byte, rotation int, until int64) {
		g := all.byHash[digest(hash)]
		if g == nil {
			g = &grant{key: k, hash: digest(hash), name: k.ID + "." + strconv.Itoa(rotation), limiter: limiters[k.ID]}
			g.ctx, g.end = context.WithCancel(context.Background())
		}
		if k.ExpiresAt != 0 {
			until = min(until, k.ExpiresAt)
		}
		g.until.Store(until)
		fresh.byHash[g.hash], fresh.byName[g.name] = g, g
	}
	for _, k := range keys {
		if k.Rate > 0 && limiters[k.ID] == nil {
			limiters[k.ID] = newLimiter(k.Rate)
		}
		if add(k, k.Hash, k.Rotations, never); k.Former != nil {
			add(k, k.Former, k.Rotations-1, k.FormerUntil)
		}
	}
	for hash, g := range all.byHash {
		if fresh.byHash[hash] == nil {
			g.until.Store(math.MinInt64)
			g.end()
		}
	}
	return fresh
}

func (all *grants) endExpired(now int64) {
	for _, g := range all.byHash {
		if g.until.Load() <= now {
			g.end()
		}
	}
}
