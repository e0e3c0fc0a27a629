package httpapi

import "github.com/laurel/laurel/internal/standings"

var playerKeys = []string{"profile"}

func putPlayer(r *request) error {
	b, err := r.readBody()
	if err != nil {
		return err
	}
	var profile []byte
	b.object("the body", playerKeys, func(key string) { profile = b.document(key, 1) })
	if err := b.finish(); err != nil {
		return err
	}
	return r.sendPlayer(r.service.PutProfile(r.ctx, r.caller, string(r.ids[0]), profile))
}

func getPlayer(r *request) error {
	return r.sendPlayer(r.service.Profile(r.ctx, r.caller, string(r.ids[0])))
}

func (r *request) sendPlayer(profile []byte, err error) error {
	if err != nil {
		return err
	}
	if profile == nil {
		profile = []byte("{}")
	}
	out := append(appendString(r.out[:0], `{"member":`, r.ids[0]), `,"profile":`...)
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
