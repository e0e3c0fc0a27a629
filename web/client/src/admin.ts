import type { List } from "./paging.js";
import { Resource } from "./resource.js";
import type * as O from "./types/operations.js";
import type { Ban, Calendar } from "./types/players.js";
import type { Time } from "./types/standings.js";

/** What operators do. */
export class Admin extends Resource {
  /** Lists the held and flagged scores, by board and oldest first. */
  reviews(options: { board?: string } = {}): List<O.Review> {
    return this.list("reviews", ["reviews"], options);
  }

  /** Applies a held score with its original time, or clears a flag. */
  approve(review: string): Promise<O.Review> {
    return this.send("POST", ["reviews", review, "approve"], { once: true });
  }

  /** Drops a held score, or takes a flagged one back. */
  discard(review: string): Promise<O.Review> {
    return this.send("POST", ["reviews", review, "discard"], { once: true });
  }

  bans(): List<Ban> {
    return this.list("bans", ["bans"]);
  }

  async keys(): Promise<O.Key[]> {
    return (await this.get<{ keys: O.Key[] }>(["keys"])).keys;
  }

  createKey(terms: O.KeyTerms): Promise<O.NewKey> {
    return this.send("POST", ["keys"], { body: terms, once: true });
  }

  /** Gives a key, named by its id or name, a new text. The old one holds for `overlap` more. */
  rotateKey(key: string, options: { overlap?: string } = {}): Promise<O.NewKey> {
    return this.send("POST", ["keys", key, "rotate"], { body: options, once: true });
  }

  revokeKey(key: string): Promise<void> {
    return this.act("DELETE", ["keys", key], { once: true });
  }

  /** Lists administrative acts, newest first. */
  audit(filter: { actor?: string; action?: string; target?: string; member?: string; since?: Time | Date } = {}): List<O.Act> {
    return this.list("entries", ["audit"], filter);
  }

  async webhooks(): Promise<O.Webhook[]> {
    return (await this.get<{ webhooks: O.Webhook[] }>(["webhooks"])).webhooks;
  }

  /** Creates or replaces a webhook, and returns it with its secret. */
  putWebhook(id: string, terms: O.WebhookTerms): Promise<O.Webhook & { secret: string }> {
    return this.send("PUT", ["webhooks", id], { body: terms });
  }

  deleteWebhook(id: string): Promise<void> {
    return this.act("DELETE", ["webhooks", id], { once: true });
  }

  /** Lists the timed work that has not finished. */
  jobs(): List<O.Job> {
    return this.list("jobs", ["jobs"]);
  }

  retryJob(id: string): Promise<void> {
    return this.act("POST", ["jobs", id, "retry"], { once: true });
  }

  /** Lists the Kafka topics that any node consumes, or did. */
  async topics(): Promise<O.Topic[]> {
    return (await this.get<{ topics: O.Topic[] }>(["topics"])).topics;
  }

  /** Lets periods close without waiting for a topic. */
  releaseTopic(name: string): Promise<void> {
    return this.act("POST", ["topics", name, "release"]);
  }

  /** Sets the time zone of check-ins and activity. */
  setTimezone(timezone: string): Promise<Calendar> {
    return this.send("PUT", ["calendar"], { body: { timezone } });
  }

  /** Returns the last five minutes of the node that answers, oldest first. */
  async stats(): Promise<O.Sample[]> {
    return (await this.get<{ samples: O.Sample[] }>(["stats"])).samples;
  }

  /** Verifies the stored structures. With `repair`, it rebuilds those that can be derived again. */
  check(options: { repair?: boolean } = {}): Promise<O.CheckReport> {
    return this.send("POST", ["check"], { query: options });
  }

  /** Streams the whole store as of one moment, for `laurel restore`. */
  backup(): Promise<ReadableStream<Uint8Array>> {
    return this.transport.stream({ path: ["backup"] });
  }
}
