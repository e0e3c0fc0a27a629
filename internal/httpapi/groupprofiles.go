package httpapi

import "github.com/laurel/laurel/internal/access"

var groupProfileRoutes = []route{
	on("PUT /v1/groups/{group}", access.Writer, putGroupProfile),
	on("GET /v1/groups/{group}", access.Reader, getGroupProfile),
	on("DELETE /v1/groups/{group}", access.Writer, deleteGroupProfile),
}

func putGroupProfile(r *request) error {
	profile, err := r.readProfile()
	if err == nil {
		profile, err = r.service.PutGroupProfile(r.ctx, r.caller, string(r.ids[0]), profile)
	}
	return r.sendProfile(`{"group":`, profile, err)
}

func getGroupProfile(r *request) error {
	profile, err := r.service.GroupProfile(r.ctx, r.caller, string(r.ids[0]))
	return r.sendProfile(`{"group":`, profile, err)
}

func deleteGroupProfile(r *request) error {
	_, err := r.service.PutGroupProfile(r.ctx, r.caller, string(r.ids[0]), []byte("{}"))
	return r.sendNothing(err)
}
