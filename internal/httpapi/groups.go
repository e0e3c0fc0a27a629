package httpapi

import (
	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/problem"
)

var groupRoutes = []route{
	on("PUT /v1/groups/{group}", access.Writer, putGroupProfile),
	on("GET /v1/groups/{group}", access.Reader, getGroupProfile),
	on("DELETE /v1/groups/{group}", access.Writer, deleteGroupProfile),
	on("GET /v1/groups/{group}/members", access.Reader, listGroupMembers, "limit", "cursor"),
	on("PUT /v1/groups/{group}/members", access.Writer, putGroupMembers),
	on("PUT /v1/groups/{group}/members/{member}", access.Writer, putGroupMember),
	on("GET /v1/groups/{group}/members/{member}", access.Reader, getGroupMember),
	on("DELETE /v1/groups/{group}/members/{member}", access.Writer, deleteGroupMember),
	on("GET /v1/players/{member}/group", access.Reader, getGroupOf),
	on("GET /v1/boards/{board}/members/{member}/division", access.Anonymous, getDivision),
}

func listGroupMembers(r *request) error {
	return sendPage(r, "members", asIs, func(cursor string, limit int) ([]string, string, error) {
		return r.service.GroupMembers(r.ctx, r.caller, string(r.ids[0]), cursor, limit)
	})
}

func putGroupMembers(r *request) error {
	members, err := r.readIDs("members")
	if err != nil {
		return err
	}
	return r.sendNothing(r.service.ReplaceGroup(r.ctx, r.caller, string(r.ids[0]), members))
}

func putGroupMember(r *request) error {
	added, err := r.service.JoinGroup(r.ctx, r.caller, string(r.ids[0]), r.ids[1])
	return r.sendValue(object{"added": added}, err)
}

func getGroupMember(r *request) error {
	group, err := r.service.GroupOf(r.ctx, r.caller, r.ids[1])
	if err == nil && group != string(r.ids[0]) {
		err = problem.New(problem.NotFound, "player %q is not in group %.255q", r.ids[1], r.ids[0])
	}
	return r.sendValue(object{"member": string(r.ids[1]), "group": group}, err)
}

func deleteGroupMember(r *request) error {
	return r.sendNothing(r.service.LeaveGroup(r.ctx, r.caller, string(r.ids[0]), r.ids[1]))
}

func getGroupOf(r *request) error {
	group, err := r.service.GroupOf(r.ctx, r.caller, r.ids[0])
	return r.sendValue(object{"member": string(r.ids[0]), "group": orNull(group)}, err)
}

func getDivision(r *request) error {
	division, err := r.service.Division(r.ctx, r.caller, r.board(), r.ids[1])
	return r.sendValue(object{"member": string(r.ids[1]), "division": division}, err)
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
