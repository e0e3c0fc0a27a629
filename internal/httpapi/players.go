package httpapi

import "github.com/laurel/laurel/internal/standings"

var playerKeys = []string{"profile"}

func putPlayer(r *request) error {
	profile, err := r.readProfile()
	if err == nil {
		profile, err = r.service.PutProfile(r.ctx, r.caller, string(r.ids[0]), profile)
	}
	return r.sendProfile(`{"member":`, profile, err)
}

func getPlayer(r *request) error {
	profile, err := r.service.Profile(r.ctx, r.caller, string(r.ids[0]))
	return r.sendProfile(`{"member":`, profile, err)
}

func (r *request) readProfile() (profile []byte, err error) {
	b, err := r.readBody()
	if err != nil {
		return nil, err
	}
	b.object("the body", playerKeys, func(key string) { profile = b.document(key, 1) })
	return profile, b.finish()
}

// sendProfile replies with the path's id after opening, and then its profile.
func (r *request) sendProfile(opening string, profile []byte, err error) error {
	if err != nil {
		return err
	}
	if profile == nil {
		profile = []byte("{}")
	}
	out := append(appendString(r.out[:0], opening, r.ids[0]), `,"profile":`...)
	return r.send(append(append(out, profile...), '}'))
}

// include adds to r.listing what the query asks for, unless the call that filled it failed with err.
func (r *request) include(err error) error {
	switch wanted := r.query.bytes("include"); {
	case err != nil || wanted == nil:
		return err
	case string(wanted) != "profile":
		return invalid("include is %.40q: it takes only profile", wanted)
	}
	return r.service.JoinProfiles(r.ctx, r.caller, &r.listing)
}

// appendProfile adds the profile of an open entry, if it has been joined and exists.
func appendProfile(dst []byte, l *standings.Listing, entry int) []byte {
	if l.Profiles == nil || l.Profiles[entry] == nil {
		return dst
	}
	return append(append(dst, `,"profile":`...), l.Profiles[entry]...)
}
