package httpapi

import (
	"time"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/segment"
)

var segmentRoutes = []route{
	on("PUT /v1/segments/{segment}/members/{member}", access.Writer, putSegmentMember),
	on("GET /v1/segments/{segment}/members/{member}", access.Reader, getSegmentMember),
	on("DELETE /v1/segments/{segment}/members/{member}", access.Writer, deleteSegmentMember),
	on("GET /v1/segments/{segment}/members", access.Reader, listSegmentMembers, "and", "or", "limit", "cursor"),
	on("POST /v1/segments/{segment}/members", access.Writer, postSegmentMembers),
	on("PUT /v1/segments/{segment}/members", access.Writer, putSegmentMembers),
	on("GET /v1/segments/{segment}", access.Reader, getSegment, "and", "or"),
	on("GET /v1/segments", access.Reader, listSegments, "limit", "cursor"),
}

func (r *request) segment() string { return string(r.ids[0]) }

func (r *request) segmentSet() segment.Set {
	set := segment.Set{Name: r.segment()}
	for _, name := range r.query.all("and") {
		set.And = append(set.And, string(name))
	}
	for _, name := range r.query.all("or") {
		set.Or = append(set.Or, string(name))
	}
	return set
}

func putSegmentMember(r *request) error {
	ttl, err := r.optionalDuration("ttl", time.Second, 0)
	if err != nil {
		return err
	}
	added, err := r.service.AddToSegment(r.ctx, r.caller, r.segment(), r.ids[1:], ttl)
	return r.sendValue(object{"added": added > 0}, err)
}

func getSegmentMember(r *request) error {
	expiresAt, err := r.service.SegmentMember(r.ctx, r.caller, r.segment(), r.ids[1])
	membership := object{"segment": r.segment(), "member": string(r.ids[1])}
	if expiresAt != 0 {
		membership["expires_at"] = utc(expiresAt)
	}
	return r.sendValue(membership, err)
}

func deleteSegmentMember(r *request) error {
	return r.sendNothing(r.service.RemoveFromSegment(r.ctx, r.caller, r.segment(), r.ids[1]))
}

func listSegmentMembers(r *request) error {
	return sendPage(r, "members", asIs, func(cursor string, limit int) ([]string, string, error) {
		return r.service.SegmentMembers(r.ctx, r.caller, r.segmentSet(), cursor, limit)
	})
}

func (r *request) segmentMembers() (members [][]byte, ttl time.Duration, err error) {
	err = r.optionalObject([]string{"members", "ttl"}, func(b *body, key string) {
		if key == "ttl" {
			ttl = b.duration(key, time.Second, 0)
		} else {
			members = b.idList(key)
		}
	})
	if err == nil && members == nil {
		err = invalid("members is missing: send a list under that key")
	}
	return members, ttl, err
}

func postSegmentMembers(r *request) error {
	members, ttl, err := r.segmentMembers()
	if err != nil {
		return err
	}
	added, err := r.service.AddToSegment(r.ctx, r.caller, r.segment(), members, ttl)
	return r.sendValue(object{"added": added}, err)
}

func putSegmentMembers(r *request) error {
	members, ttl, err := r.segmentMembers()
	if err != nil {
		return err
	}
	total, err := r.service.ReplaceSegment(r.ctx, r.caller, r.segment(), members, ttl)
	return r.sendValue(object{"total": total}, err)
}

func getSegment(r *request) error {
	total, err := r.service.CountSegment(r.ctx, r.caller, r.segmentSet())
	return r.sendValue(segment.Summary{Name: r.segment(), Total: total}, err)
}

func listSegments(r *request) error {
	return sendPage(r, "segments", asIs, func(cursor string, limit int) ([]segment.Summary, string, error) {
		return r.service.Segments(r.ctx, r.caller, cursor, limit)
	})
}
