import type { Refusal } from "../errors.js";
import type { GivenScore, Json, JsonObject, Score } from "../json.js";

/** An RFC 3339 time. It stays text, since a Date would cut its nanoseconds. */
export type Time = string;

export interface Entry {
  rank: number;
  member: string;
  /** The first field. */
  score: Score;
  /** Every field by name, on a board with several. */
  fields?: Record<string, Score>;
  /** When the entry reached its score. */
  at?: Time;
  partition?: string;
  meta?: Json;
  /** Places gained, or lost if negative. Null for a newcomer, and absent if there is nothing to compare with. */
  movement?: number | null;
  tier?: string;
  tier_rank?: number;
  profile?: JsonObject;
}

export interface Standing extends Entry {
  total: number;
  period?: string;
  top_percent: number;
}

export interface Entries<T = Entry> {
  period?: string;
  total: number;
  entries: T[];
}

export interface EntriesPage extends Entries {
  next: string | null;
  prev: string | null;
}

/** Has either `score`, which is the first field, or `fields`. */
export type Scored = { score: GivenScore; fields?: never } | { fields: Record<string, GivenScore>; score?: never };

export type Submission = Scored & {
  member: string;
  /** Makes a repeat for this board and member a `duplicate`. */
  id?: string;
  /** When the score was made. The time of arrival by default. */
  at?: Time | Date;
  partition?: string;
  meta?: Json;
  /** In place of the board's. */
  operator?: "set" | "best" | "add";
  /** For a board with `guard.signed`. */
  signature?: string;
};

export type Outcome = "applied" | "unchanged" | "duplicate" | "dropped" | "held";

/** Has no rank or score if the member has no entry, as after `dropped`. */
export interface Receipt extends Partial<Entry> {
  member: string;
  outcome: Outcome;
  previous_rank: number | null;
  total: number;
  period?: string;
}

export type Verdict = { outcome: Outcome; error?: never } | { error: Refusal; outcome?: never };

export interface Bucket {
  min: Score;
  max: Score;
  count: number;
}

export interface Partition {
  id: string;
  total: number;
  closed: boolean;
  period?: string;
}

/** A period's bounds. The start is included and the end is not; null means that there is none. */
export interface Span {
  id: string;
  start: Time | null;
  end: Time | null;
}

export interface Period extends Span {
  state: "upcoming" | "open" | "ended" | "review" | "closing" | "closed";
  closed_at?: Time;
  total?: number;
}

export interface Snapshot {
  id: string;
  period?: string;
  taken_at: Time;
  total: number;
}

export interface PastSubmission {
  at: Time;
  outcome: Outcome;
  score?: Score;
  fields?: Record<string, Score>;
  operator?: string;
  partition?: string;
  period?: string;
  meta?: Json;
}

export interface PastStanding extends Entry {
  total: number;
  period?: string;
  snapshot?: string;
  taken_at?: Time;
}

/** Three lists, each newest first. */
export interface History {
  submissions: PastSubmission[];
  periods: PastStanding[];
  snapshots: PastStanding[];
}
