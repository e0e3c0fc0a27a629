package httpapi

import (
	"math"
	"time"

	"github.com/laurel/laurel/internal/access"
)

const defaultTokenTime = time.Hour

var accessRoutes = []route{
	on("POST /v1/players/{member}/tokens", access.Writer, postToken),
	on("GET /v1/whoami", access.Player, getCaller),
	on("GET /v1/keys", access.Admin, listKeys),
	on("POST /v1/keys", access.Admin, postKey),
	on("POST /v1/keys/{key}/rotate", access.Admin, rotateKey),
	on("DELETE /v1/keys/{key}", access.Admin, deleteKey),
}

// describeGrant says what a key is and may do. It leaves out the hashes.
func describeGrant(k *access.Key) object {
	key := with(object{"name": k.Name, "role": k.Role.String()}, "id", k.ID)
	if k.Boards != nil {
		key["boards"] = k.Boards
	}
	if k.Rate != 0 {
		key["rate"] = k.Rate
	}
	if k.ExpiresAt != 0 {
		key["expires_at"] = utc(k.ExpiresAt)
	}
	return key
}

func describeKey(k *access.Key) object {
	key := describeGrant(k)
	if key["created_at"] = utc(k.CreatedAt); k.Former != nil {
		key["overlap_until"] = utc(k.FormerUntil)
	}
	return key
}

func getCaller(r *request) error {
	self := r.caller.Describe()
	if r.caller.Role() == access.Player {
		return r.sendValue(object{"role": self.Role.String(), "member": self.Name, "expires_at": utc(self.ExpiresAt)}, nil)
	}
	return r.sendValue(describeGrant(&self), nil)
}

func listKeys(r *request) error {
	keys, err := r.service.Keys(r.ctx, r.caller)
	return r.sendValue(object{"keys": listOf(keys, describeKey)}, err)
}

var keyKeys = []string{"name", "role", "boards", "expires_at", "rate"}

func postKey(r *request) error {
	b, err := r.readBody()
	if err != nil {
		return err
	}
	var spec access.Key
	b.object("a key", keyKeys, func(key string) {
		switch key {
		case "name":
			spec.Name = string(b.text(key))
		case "role":
			spec.Role, err = access.ParseRole(string(b.text(key)))
		case "boards":
			// An empty list must not pass for no list, which is every board.
			b.within(key, func() { spec.Boards = append([]string{}, b.names(key)...) })
		case "expires_at":
			spec.ExpiresAt, err = parseMoment(key, b.text(key))
		case "rate":
			spec.Rate = b.integer(key)
		}
		b.passes(err)
	})
	if err := b.finish(); err != nil {
		return err
	}
	key, text, err := r.service.CreateKey(r.ctx, r.caller, spec)
	if err != nil {
		return err
	}
	return r.sendStored(with(describeKey(key), "key", text), true, nil)
}

// parseMoment returns a time in Unix nanoseconds, or 0 for nil.
func parseMoment(name string, text []byte) (int64, error) {
	if text == nil {
		return 0, nil
	}
	t, err := time.Parse(time.RFC3339, string(text))
	if err != nil || t.Unix() <= 0 || t.After(time.Unix(0, math.MaxInt64)) {
		return 0, invalid("%s %.40q is not a time between 1970 and 2262: write it like 2027-01-02T15:04:05Z", name, text)
	}
	return t.UnixNano(), nil
}

func rotateKey(r *request) error {
	overlap, err := r.optionalDuration("overlap", 0, 0)
	if err != nil {
		return err
	}
	key, text, err := r.service.RotateKey(r.ctx, r.caller, string(r.ids[0]), overlap)
	if err != nil {
		return err
	}
	return r.sendValue(with(describeKey(key), "key", text), nil)
}

func deleteKey(r *request) error {
	return r.sendNothing(r.service.RevokeKey(r.ctx, r.caller, string(r.ids[0])))
}

func postToken(r *request) error {
	ttl, err := r.optionalDuration("ttl", time.Second, defaultTokenTime)
	if err != nil {
		return err
	}
	token, expiresAt, err := r.service.IssueToken(r.ctx, r.caller, string(r.ids[0]), ttl)
	return r.sendValue(object{"token": token, "expires_at": expiresAt}, err)
}
