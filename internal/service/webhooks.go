package service

import (
	"context"
	"slices"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/store"
	"github.com/laurel/laurel/internal/webhook"
)

// PutWebhook creates or changes a webhook. Only its answer shows the secret.
func (s *Service) PutWebhook(ctx context.Context, c Caller, hook webhook.Hook) (stored webhook.Hook, created bool, err error) {
	err = s.administer(ctx, c, access.Admin, func(tx store.Tx) (err error) {
		s.audit(tx, c, "webhook.define", hook.ID, "")
		stored, created, err = webhook.Put(tx, hook)
		return err
	})
	return stored, created, err
}

// Webhooks returns every webhook, in order of id and without its secret.
func (s *Service) Webhooks(ctx context.Context, c Caller) (hooks []webhook.Hook, err error) {
	err = s.oversee(ctx, c, access.Admin, func(r store.Reader) error {
		hooks = slices.Clone(webhook.All(r))
		return nil
	})
	for i := range hooks {
		hooks[i].Secret = ""
	}
	return hooks, err
}

// DeleteWebhook removes a webhook, and with it the messages that it has not yet taken.
func (s *Service) DeleteWebhook(ctx context.Context, c Caller, id string) error {
	return s.administer(ctx, c, access.Admin, func(tx store.Tx) error {
		s.audit(tx, c, "webhook.delete", id, "")
		return webhook.Delete(tx, id)
	})
}
