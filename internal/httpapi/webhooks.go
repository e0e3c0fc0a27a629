package httpapi

import "github.com/laurel/laurel/internal/webhook"

var webhookKeys = []string{"id", "url", "secret", "events", "boards"}

func putWebhook(r *request) error {
	b, err := r.readBody()
	if err != nil {
		return err
	}
	hook := webhook.Hook{ID: string(r.ids[0])}
	b.object("a webhook", webhookKeys, func(key string) {
		switch key {
		case "id":
			if id := b.id(key); id != nil && string(id) != hook.ID {
				b.refuse("id is %.80q, but the path names %.80q: leave it out", id, hook.ID)
			}
		case "url":
			hook.URL = string(b.text(key))
		case "secret":
			hook.Secret = string(b.text(key))
		case "events":
			hook.Events = b.names(key)
		case "boards":
			hook.Boards = b.names(key)
		}
	})
	if err := b.finish(); err != nil {
		return err
	}
	return r.sendStored(r.service.PutWebhook(r.ctx, r.caller, hook))
}

// names returns a list of ids, or nil for null.
func (b *body) names(key string) (names []string) {
	b.within(key, func() {
		b.list(key, func(int) { names = append(names, string(b.id("each of "+key))) })
	})
	return names
}

func listWebhooks(r *request) error {
	hooks, err := r.service.Webhooks(r.ctx, r.caller)
	return r.sendValue(object{"webhooks": append([]webhook.Hook{}, hooks...)}, err)
}

func deleteWebhook(r *request) error {
	return r.sendNothing(r.service.DeleteWebhook(r.ctx, r.caller, string(r.ids[0])))
}
