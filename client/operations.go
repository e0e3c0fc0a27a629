package client

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"time"
)

// Webhook is an address that receives signed events.
type Webhook struct {
	ID  string `json:"id"`
	URL string `json:"url"`
	// Secret signs the messages. Only [Client.PutWebhook] returns it.
	Secret string `json:"secret,omitempty"`
	// Events and Boards select what it receives. An empty list selects all.
	Events []string `json:"events,omitempty"`
	Boards []string `json:"boards,omitempty"`
}

// PutWebhook creates or replaces a webhook. Without a Secret it keeps the one it has, or is given one.
func (c *Client) PutWebhook(ctx context.Context, hook Webhook) (Webhook, error) {
	body, err := json.Marshal(hook)
	if err != nil {
		return Webhook{}, err
	}
	return call[Webhook](ctx, c, request{method: http.MethodPut, path: v1("webhooks", hook.ID), body: body})
}

// Webhooks returns every webhook, in order of id.
func (c *Client) Webhooks(ctx context.Context) ([]Webhook, error) {
	reply, err := call[struct{ Webhooks []Webhook }](ctx, c, request{method: http.MethodGet, path: v1("webhooks")})
	return reply.Webhooks, err
}

// DeleteWebhook removes a webhook, and drops the messages that it has not yet taken.
func (c *Client) DeleteWebhook(ctx context.Context, id string) error {
	return c.remove(ctx, request{method: http.MethodDelete, path: v1("webhooks", id)})
}

// Job is a piece of timed work that has not finished.
type Job struct {
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	Board string `json:"board,omitempty"`
	// State is waiting, running or failed. A failed job waits for [Client.RetryJob].
	State string `json:"state"`
	// Due is when it starts, or while it runs, when its lease ends.
	Due      time.Time `json:"due,omitzero"`
	Failures int       `json:"failures"`
	Error    string    `json:"error,omitempty"`
}

// Jobs yields the jobs, in order of id.
func (c *Client) Jobs(ctx context.Context) iter.Seq2[Job, error] {
	return list[Job](ctx, c, request{method: http.MethodGet, path: v1("jobs")}, "jobs")
}

// RetryJob has a job that has gone wrong run again at once.
func (c *Client) RetryJob(ctx context.Context, id string) error {
	return c.do(ctx, request{method: http.MethodPost, path: v1("jobs", id, "retry"), repeat: ifUnheard}, discard)
}
