package httpapi

import "github.com/laurel/laurel/internal/access"

const defaultBuckets = 20

var distributionRoutes = []route{
	on("GET /v1/boards/{board}/tiers", access.Anonymous, getTiers, ofTable()...),
	on("GET /v1/boards/{board}/histogram", access.Anonymous, getHistogram, ofTable("buckets", "min", "max")...),
}

func getTiers(r *request) error {
	tiers, err := r.service.Tiers(r.ctx, r.caller, r.address(), &r.listing)
	if err != nil {
		return err
	}
	out := append(appendTable(r.out[:0], `{"total":`, &r.listing), `,"tiers":[`...)
	for i, tier := range tiers {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(appendInt(appendString(out, `{"name":`, tier.Name), `,"total":`, tier.Total), '}')
	}
	return r.send(append(out, "]}"...))
}

func getHistogram(r *request) error {
	n, err := r.query.integer("buckets", defaultBuckets)
	if err != nil {
		return err
	}
	buckets, err := r.service.Histogram(r.ctx, r.caller, r.address(), r.bounds(), n, &r.listing)
	if err != nil {
		return err
	}
	field := &r.listing.Rules.Criteria[0]
	out := append(appendTable(r.out[:0], `{"total":`, &r.listing), `,"buckets":[`...)
	for i, bucket := range buckets {
		if i > 0 {
			out = append(out, ',')
		}
		out = field.Append(append(out, `{"min":`...), bucket.Min)
		out = field.Append(append(out, `,"max":`...), bucket.Max)
		out = append(appendInt(out, `,"count":`, bucket.Count), '}')
	}
	return r.send(append(out, "]}"...))
}
