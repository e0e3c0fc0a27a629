import { parseJson, type JsonObject } from "./json.js";
import type { List } from "./paging.js";
import { Resource } from "./resource.js";
import type { Transport } from "./transport.js";
import type { Ban, BoardStanding, Checkins, Day, Days, RecentItem, Reward } from "./types/players.js";
import type { Time } from "./types/standings.js";

/** What players and groups have in common. */
export abstract class Profiled extends Resource {
  async profile(): Promise<JsonObject | null> {
    return (await this.find<{ profile: JsonObject }>([]))?.profile ?? null;
  }

  /** Replaces the profile. An empty one removes it. */
  setProfile(profile: JsonObject): Promise<void> {
    return this.act("PUT", [], { body: { profile } });
  }
}

/** A player, on all boards. Making one sends nothing. */
export class Player extends Profiled {
  constructor(
    transport: Transport,
    readonly id: string,
  ) {
    super(transport, ["players", id]);
  }

  /** Lists the player's present entries on all boards and partitions. */
  ranks(): List<BoardStanding> {
    return this.list("ranks", ["ranks"]);
  }

  /** Lists the player's rewards, newest first. */
  rewards(): List<Reward> {
    return this.list("rewards", ["rewards"]);
  }

  /** Claims a reward once. A repeat with the same request id gets the first reply again. */
  claim(reward: string, requestId?: string): Promise<Reward> {
    return this.send("POST", ["rewards", reward, "claim"], { body: { id: requestId ?? this.transport.retryId() } });
  }

  friends(options: { mutual?: boolean; common_with?: string } = {}): List<string> {
    return this.list("friends", ["friends"], options);
  }

  setFriends(friends: readonly string[]): Promise<void> {
    return this.act("PUT", ["friends"], { body: { friends } });
  }

  /** Returns whether the friend is new. Friendship is one-way. */
  addFriend(friend: string): Promise<boolean> {
    return this.addTo(["friends", friend]);
  }

  /** Returns null unless the player lists the friend. */
  friendship(friend: string): Promise<{ mutual: boolean } | null> {
    return this.find(["friends", friend]);
  }

  removeFriend(friend: string): Promise<void> {
    return this.act("DELETE", ["friends", friend]);
  }

  async group(): Promise<string | null> {
    return (await this.get<{ group: string | null }>(["group"])).group;
  }

  /** Checks the player in today, or makes up for the day of `at`. */
  checkIn(at?: Time | Date): Promise<Checkins> {
    return this.send("POST", ["checkins"], { body: { at }, once: true });
  }

  /** Returns the check-ins of a month such as 2027-01, by default the present one. */
  checkins(month?: string): Promise<Checkins> {
    return this.get(["checkins"], { month });
  }

  async activeDays(range: Days = {}): Promise<Day[]> {
    return (await this.get<{ days: Day[] }>(["activity"], range)).days;
  }

  /** Returns one of the player's lists of recent items, newest first. */
  async recent(list: string): Promise<RecentItem[]> {
    return (await this.get<{ items: RecentItem[] }>(["recent", list])).items;
  }

  async addRecent(list: string, item: string): Promise<RecentItem[]> {
    return (await this.send<{ items: RecentItem[] }>("POST", ["recent", list], { body: { item } })).items;
  }

  clearRecent(list: string): Promise<void> {
    return this.act("DELETE", ["recent", list]);
  }

  /** Issues a token with which a game client reads standings and what is the player's own. */
  issueToken(options: { ttl?: string } = {}): Promise<{ token: string; expires_at: Time }> {
    return this.send("POST", ["tokens"], { body: options });
  }

  /** Bans the player: for good, `until` a time or for a `duration`. */
  ban(terms: { reason?: string; until?: Time | Date; duration?: string } = {}): Promise<Ban> {
    return this.send("PUT", ["ban"], { body: terms });
  }

  currentBan(): Promise<Ban | null> {
    return this.find(["ban"]);
  }

  unban(): Promise<void> {
    return this.act("DELETE", ["ban"], { once: true });
  }

  /** Returns everything that the server holds about the player. */
  async export(): Promise<JsonObject> {
    return parseJson(await this.transport.text({ path: ["players", this.id, "export"] })) as JsonObject;
  }

  /** Erases the player everywhere. */
  erase(): Promise<void> {
    return this.act("DELETE", []);
  }
}
