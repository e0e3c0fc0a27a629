package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/laurel/laurel/client"
)

// Players are numbered by skill. The keen play most, and the regulars have profiles and guilds.
const (
	keenPlayers = 30
	regulars    = 600
	playerCount = 10_000
)

var (
	moods      = [...]string{"Turbo", "Sleepy", "Cosmic", "Neon", "Fuzzy", "Rusty", "Velvet", "Pixel", "Sneaky", "Mighty", "Frosty", "Jolly", "Quantum"}
	animals    = [...]string{"Otter", "Newt", "Yak", "Gecko", "Puffin", "Badger", "Moth", "Lynx", "Squid", "Wombat", "Heron"}
	countries  = [...]string{"BR", "CN", "DE", "IN", "JP", "KE", "US"}
	guildNames = [...]string{"Iron Teapots", "Moonlit Ferrets", "Lag Wizards", "Crimson Noodles", "Paper Dragons", "Respawn Club", "Quiet Thunder", "Lost Socks"}
)

// handle is a player's id. The lists' lengths and 97 have no common factor, so the first 13*11*97 differ.
func handle(player int) string {
	return fmt.Sprintf("%s%s%d", moods[player%len(moods)], animals[player%len(animals)], 3+player*41%97)
}

// form is how well a player does this time, from 0 to 1.
func form(player int) float64 {
	skill := 1 - math.Sqrt(float64(player)/playerCount)
	return 0.6*skill + 0.4*rand.Float64()
}

// forEach calls do for 0 to n-1, many at once so that their writes share commits.
func forEach(n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(32)
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

// introduce gives a regular a profile, and a keen one friends and check-ins too.
func introduce(ctx context.Context, c *client.Client, player int) error {
	profile := fmt.Appendf(nil, `{"name":"%s %s","country":%q,"level":%d}`,
		moods[player%len(moods)], animals[player%len(animals)], countries[player%len(countries)], int(99*form(player)))
	if err := c.SetProfile(ctx, handle(player), profile); err != nil || player >= keenPlayers {
		return err
	}
	for day := pastDays; day >= 0; day-- {
		if rand.N(5) == 0 {
			continue
		}
		if _, err := c.CheckIn(ctx, handle(player), time.Now().AddDate(0, 0, -day)); err != nil && !errors.Is(err, client.ErrBanned) {
			return err
		}
	}
	return c.SetFriends(ctx, handle(player), handle(player+1), handle(player+2), handle(player+40), handle(player+300))
}

func foundGuilds(ctx context.Context, c *client.Client, _ client.Definition) error {
	return forEach(len(guildNames), func(guild int) error {
		var members []string
		for player := guild; player < regulars; player += len(guildNames) {
			members = append(members, handle(player))
		}
		id := strings.ToLower(strings.ReplaceAll(guildNames[guild], " ", "-"))
		if err := c.SetGroupProfile(ctx, id, json.RawMessage(fmt.Sprintf(`{"name":%q}`, guildNames[guild]))); err != nil {
			return err
		}
		return c.SetGroupMembers(ctx, id, members)
	})
}
