import type { Refusal } from "../errors.js";
import type { GivenScore, Json } from "../json.js";

/** A board as it is written. Every key is optional. Durations are like 90s, 1h30m or 7d. */
export interface Definition {
  id?: string;
  title?: string;
  fields?: Field[];
  operator?: "set" | "best" | "add";
  ties?: "first" | "last" | "id_asc" | "id_desc";
  ranking?: "ordinal" | "competition" | "dense";
  partitions?: "none" | "independent" | "exclusive";
  player_partitions?: boolean;
  subject?: "player" | "group" | "other";
  keep?: number;
  hot?: number;
  public?: boolean;
  public_profile?: string[];
  redis_key?: string;
  period?: Schedule & { grace?: string; retain?: number; closing?: "auto" | "manual" };
  opens_at?: string;
  closes_at?: string;
  window?: { length: string; step: string };
  snapshots?: Schedule & { retain?: number };
  rewards?: RewardRule[];
  history?: number;
  feed?: FeedRule[];
  source?: { boards: string[]; aggregate?: "best" | "sum"; partitions?: "merge" | "keep"; segment?: string; by?: "group" };
  tiers?: Tiers;
  league?: { divisions: string[]; cohort?: number; promote?: number; demote?: number };
  guard?: Guard;
  /** Marks a board that a write on the Redis port made. */
  readonly sorted_set?: boolean;
}

/** A definition as the server gives it, with its defaults filled in. */
export type DefinedBoard = Definition &
  Required<Pick<Definition, "id" | "fields" | "operator" | "ties" | "ranking" | "partitions" | "public">>;

/** What each of several definitions does, or why it is refused. */
export interface Applied {
  /** False after a refusal or a dry run. */
  applied: boolean;
  results: { change?: "created" | "updated" | "unchanged"; definition?: DefinedBoard; error?: Refusal }[];
}

export interface Field {
  name: string;
  order?: "desc" | "asc";
  type?: "integer" | "float";
  decimals?: number;
  min?: GivenScore;
  max?: GivenScore;
  operator?: "set" | "add" | "min" | "max";
}

/** Has one of `every`, `cron` and `length`. */
export interface Schedule {
  every?: "hour" | "day" | "week" | "month" | "quarter" | "year" | "manual";
  cron?: string;
  length?: string;
  start?: string;
  week_start?: string;
  day_start?: string;
  timezone?: string;
}

/** Has either `ranks`, such as 1 or "4-10", or `percent`. */
export interface RewardRule {
  ranks?: number | string;
  percent?: GivenScore;
  grant: Json;
}

export interface FeedRule {
  event: string;
  when?: string;
  member?: string;
  partition?: string;
  fields: Record<string, string>;
}

export interface Tiers {
  by?: "score" | "rank" | "percent";
  levels: { name: string; from?: GivenScore }[];
}

export interface Guard {
  signed?: boolean;
  rate?: string;
  max_attempts?: number;
  /** An amount, or a factor such as "10x". */
  max_jump?: GivenScore;
  on_anomaly?: "hold" | "flag" | "reject";
  segment?: string;
}
