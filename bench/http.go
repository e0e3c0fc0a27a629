package main

// targets are the ratios to the textbook service that a store aims for; 0 is none.
type targets struct{ member, top, changingTop, submit float64 }

// contests lists the reads of a board at rest first, since the others change it.
func (b *bench) contests(p *population, t targets) []contest {
	of := func(request func([]byte, int) []byte) load { return load{conns: b.conns, request: request} }
	return []contest{
		{workload{name: "My rank", load: of(p.myRank)}, t.member},
		{workload{name: "Around me", load: of(p.aroundMe)}, t.member},
		{workload{name: "Top 100", load: of(p.top100)}, t.top},
		{workload{"My rank, 1,000 changes/s", of(p.myRank), p.changes()}, t.member},
		{workload{"Around me, 1,000 changes/s", of(p.aroundMe), p.changes()}, t.member},
		{workload{"Top 100, 1,000 changes/s", of(p.top100), p.changes()}, t.changingTop},
		{workload{name: "Durable submit", load: of(p.submit)}, t.submit},
	}
}

// populations pairs each size with each shape.
func (b *bench) populations(sizes []int, defaults ...shape) (all []*population) {
	for _, members := range sizes {
		for _, shape := range chosen(b.shapes, defaults...) {
			all = append(all, &population{members: members, shape: shape})
		}
	}
	return all
}

func httpSuite(b *bench, sizes []int) error {
	return each(b.populations(sizes, uniform, ties, hot), func(p *population) error {
		redis, err := durableRedis.Start()
		if err != nil {
			return err
		}
		defer redis.Close()
		return b.withEmbedded("{}", func(laurel *service) error {
			return b.compare("HTTP", laurel, redis, p, b.contests(p, targets{member: 2, top: 2, changingTop: 2, submit: 1.5}))
		})
	})
}
