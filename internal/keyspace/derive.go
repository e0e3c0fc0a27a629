package keyspace

import (
	"github.com/laurel/laurel/internal/sortedset"
)

// Derivation is a command that makes the value at one key from those at others.
type Derivation struct {
	Target  []byte
	Sources [][]byte
	Recipe  sortedset.Recipe
	// Copy makes it COPY: the source must exist, may be a profile and passes on its expiry.
	Copy bool
	// KeepTarget leaves an existing target be.
	KeepTarget bool
}

// plan is a Derivation whose keys have been looked up.
type plan struct {
	target  entry
	sources []entry
	sets    []*sortedset.Set
	// expiresAt is the result's expiry, and rows how many it is made from.
	expiresAt int64
	rows      int
}

// Derive runs d, and returns the size of the result. That is 0 if a copy was not made, and 1 for a profile.
func (k *Keys) Derive(d *Derivation) (int, error) {
	p, size, err := k.plan(d)
	if p == nil {
		return size, err
	}
	if err := k.spend(p.rows); err != nil {
		return 0, err
	}
	result, err := d.Recipe.Make(p.sets, func() {})
	if err != nil {
		return 0, err
	}
	k.remove(&p.target)
	set := &k.set
	set.Writer.Board = p.target.board
	set.Open(k.tx, "")
	if size, err = set.Fill(result, 0, result.Len()); err != nil || p.expiresAt == 0 || !set.Exists() {
		return size, err
	}
	set.Writer.Board.ExpiresAt = p.expiresAt
	return size, set.Writer.Board.Save(k.tx)
}

// plan returns nil, and the answer, if there is no sorted set to make.
func (k *Keys) plan(d *Derivation) (p *plan, size int, err error) {
	p = &plan{}
	if p.target, err = k.claim(d.Target); err != nil {
		return nil, 0, err
	}
	if d.Copy {
		source, err := k.find(d.Sources[0])
		switch {
		case err != nil:
			return nil, 0, err
		case source.hash && k.copyProfile(&source, &p.target, !d.KeepTarget):
			return nil, 1, nil
		case source.hash || d.KeepTarget && p.target.exists():
			return nil, 0, nil
		}
		p.expiresAt = source.expiresAt()
	}
	for _, key := range d.Sources {
		set := new(sortedset.Set)
		source, err := k.open(key, set)
		if err != nil {
			return nil, 0, err
		}
		rows, err := set.Count(&d.Recipe.Query)
		if err != nil || d.Copy && rows == 0 {
			return nil, 0, err
		}
		p.sources, p.sets, p.rows = append(p.sources, source), append(p.sets, set), p.rows+rows
	}
	return p, 0, nil
}
