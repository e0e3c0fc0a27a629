package profile

import (
	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/row"
	"github.com/laurel/laurel/internal/standings"
	"github.com/laurel/laurel/internal/store"
)

// Join gives a listing the profiles of its members: of players or of groups, as its board's subject says.
func Join(r store.Reader, l *standings.Listing, now int64) {
	l.ResetProfiles()
	key := store.Profiles.Key()
	if l.Rules.Subject == board.Groups {
		key = store.GroupProfiles.Key()
	}
	for _, e := range l.Entries {
		switch key = row.AppendID(key[:1], e.Row.Member()); l.Rules.Subject {
		case board.Others:
			l.AddProfile(nil)
		case board.Groups:
			l.AddProfile(r.Get(key))
		default:
			l.AddProfile(objectOf(r.Get(key), now))
		}
	}
}

func groupKey(group string) store.Key { return store.GroupProfiles.Key().Text(group) }

// OfGroup returns a group's profile, or nil.
func OfGroup(r store.Reader, group string) []byte { return r.Get(groupKey(group)) }

// SaveOfGroup stores what Parse returned as a group's profile.
func SaveOfGroup(tx store.Tx, group string, object []byte) {
	if object == nil {
		tx.Delete(groupKey(group))
	} else {
		tx.Put(groupKey(group), object)
	}
}
