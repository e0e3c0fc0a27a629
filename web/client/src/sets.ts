import type { List } from "./paging.js";
import { Profiled } from "./player.js";
import { Resource } from "./resource.js";
import type { Transport } from "./transport.js";
import type { Time } from "./types/standings.js";

/** A guild or team. A player is in one at most. */
export class Group extends Profiled {
  constructor(
    transport: Transport,
    readonly id: string,
  ) {
    super(transport, ["groups", id]);
  }

  deleteProfile(): Promise<void> {
    return this.act("DELETE", []);
  }

  members(): List<string> {
    return this.list("members", ["members"]);
  }

  setMembers(members: readonly string[]): Promise<void> {
    return this.act("PUT", ["members"], { body: { members } });
  }

  /** Moves a player into the group, and returns whether they are new to it. */
  add(member: string): Promise<boolean> {
    return this.addTo(["members", member]);
  }

  async has(member: string): Promise<boolean> {
    return (await this.find(["members", member])) !== null;
  }

  remove(member: string): Promise<void> {
    return this.act("DELETE", ["members", member], { once: true });
  }
}

/** Intersects or unites a segment with others. */
export type Combination = { and?: readonly string[]; or?: readonly string[] };

/** A named set of players. It exists while it has members. */
export class Segment extends Resource {
  constructor(
    transport: Transport,
    readonly name: string,
  ) {
    super(transport, ["segments", name]);
  }

  async count(combination: Combination = {}): Promise<number> {
    return (await this.get<{ total: number }>([], combination)).total;
  }

  members(combination: Combination = {}): List<string> {
    return this.list("members", ["members"], combination);
  }

  setMembers(members: readonly string[], options: { ttl?: string } = {}): Promise<void> {
    return this.act("PUT", ["members"], { body: { members, ...options } });
  }

  /** Returns whether the player is new. Of concurrent calls, only one is told so. */
  add(member: string, options: { ttl?: string } = {}): Promise<boolean> {
    return this.addTo(["members", member], options);
  }

  /** Returns how many of the players are new. */
  async addAll(members: readonly string[], options: { ttl?: string } = {}): Promise<number> {
    return (await this.send<{ added: number }>("POST", ["members"], { body: { members, ...options }, once: true })).added;
  }

  /** Returns null unless the player is a member. */
  membership(member: string): Promise<{ expires_at?: Time } | null> {
    return this.find(["members", member]);
  }

  remove(member: string): Promise<void> {
    return this.act("DELETE", ["members", member]);
  }
}
