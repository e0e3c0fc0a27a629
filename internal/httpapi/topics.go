package httpapi

import "github.com/laurel/laurel/internal/access"

var topicRoutes = []route{
	on("GET /v1/topics", access.Admin, listTopics),
	on("POST /v1/topics/{topic}/release", access.Admin, releaseTopic),
}

func listTopics(r *request) error {
	topics, err := r.service.Topics(r.ctx, r.caller)
	described := make([]object, len(topics))
	for i, topic := range topics {
		described[i] = object{"name": topic.Name, "lag": topic.Lag, "released": topic.Released}
		for key, moment := range map[string]int64{"watermark": topic.Watermark, "checked_at": topic.CheckedAt} {
			if moment != 0 {
				described[i][key] = utc(moment)
			}
		}
	}
	return r.sendValue(object{"topics": described}, err)
}

func releaseTopic(r *request) error {
	return r.sendNothing(r.service.ReleaseTopic(r.ctx, r.caller, string(r.ids[0])))
}
