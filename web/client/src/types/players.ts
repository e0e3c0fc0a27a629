import type { Json } from "../json.js";
import type { Standing, Time } from "./standings.js";

/** A date such as 2027-01-02, in the server's calendar. */
export type Day = string;

/** A range of days, both included. By default it is today. */
export type Days = { from?: Day; to?: Day };

export interface BoardStanding extends Standing {
  board: string;
}

export interface Reward {
  id: string;
  board: string;
  period?: string;
  partition?: string;
  rank: number;
  grant: Json;
  issued_at: Time;
  claimed_at: Time | null;
}

export interface Ban {
  /** Null once the player has been erased. */
  member: string | null;
  reason: string;
  since: Time;
  /** Null if it is for good. */
  until: Time | null;
}

export interface Calendar {
  today: Day;
  timezone: string;
}

export interface Checkins extends Calendar {
  /** After a check-in, whether it was the first of its day. */
  added?: boolean;
  /** The check-ins of one month. */
  days: Day[];
  streak: number;
  longest: number;
  total: number;
}

export interface RecentItem {
  item: string;
  at: Time;
}

export interface Actives extends Required<Days> {
  active: number;
}

export interface Cohort extends Required<Days> {
  players: number;
  retained: { after: number; active: number }[];
}

/** Draws from either a `segment` or a `board`'s `top`. */
export interface DrawTerms {
  count: number;
  segment?: string;
  board?: string;
  top?: number;
  partition?: string;
  period?: string;
  snapshot?: string;
}

export interface Draw extends DrawTerms {
  id: string;
  at: Time;
  seed: string;
  candidates: number;
  /** An erased player is null. */
  winners: (string | null)[];
}
