import type { Refusal } from "../errors.js";
import type { JsonObject } from "../json.js";
import type { Outcome, Time } from "./standings.js";

/** Something that happened in a game, from which boards with a `feed` take their scores. */
export interface GameEvent {
  type: string;
  member: string;
  data?: JsonObject;
  /** Makes a repeat for this type and member a `duplicate`. */
  id?: string;
  at?: Time | Date;
}

export interface EventResult {
  /** `refused` says that every one of `boards` refused the event, which has not used up its id. */
  outcome: "applied" | "duplicate" | "refused";
  /** Each has either `member` and `outcome`, or `error`. */
  boards: { board: string; member?: string; partition?: string; outcome?: Outcome; error?: Refusal }[];
  error?: never;
}

export type EventVerdict = EventResult | { error: Refusal; outcome?: never; boards?: never };
