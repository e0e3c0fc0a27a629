import type { Json, Score } from "../json.js";
import type { Outcome, Time } from "./standings.js";

export interface KeyTerms {
  name: string;
  role: "reader" | "writer" | "admin";
  /** The boards that the key is for, where `*` stands for any text. All by default. */
  boards?: string[];
  expires_at?: Time;
  /** The requests a second that each node takes. */
  rate?: number;
}

export interface Key extends KeyTerms {
  id: string;
  created_at: Time;
  /** When the text before the last rotation ends. */
  overlap_until?: Time;
}

/** A key with its text, which the server gives only once. */
export interface NewKey extends Key {
  key: string;
}

export interface Caller extends Partial<Omit<KeyTerms, "role">> {
  role: "player" | KeyTerms["role"];
  id?: string;
  /** The player, for a token. */
  member?: string;
}

export interface Act {
  at: Time;
  actor: string;
  action: string;
  target: string;
  member?: string;
  detail: string;
}

export interface Review {
  id: string;
  board: string;
  period?: string;
  partition?: string;
  member: string;
  score: Score;
  fields?: Record<string, Score>;
  operator?: "set" | "best" | "add";
  meta?: Json;
  /** The first field of the entry before. Null for a newcomer. */
  previous: Score | null;
  at: Time;
  reason: string;
  state: "held" | "flagged" | "approved" | "discarded";
  outcome?: Outcome;
}

export type WebhookEvent = "period.closed" | "rewards.issued" | "leader.changed" | "score.anomaly";

export interface WebhookTerms {
  url: string;
  /** Without it, a webhook keeps its secret or is given one. */
  secret?: string;
  events?: WebhookEvent[];
  boards?: string[];
}

export interface Webhook extends WebhookTerms {
  id: string;
}

export interface Job {
  id: string;
  kind: string;
  board?: string;
  state: "waiting" | "running" | "failed";
  due: Time | null;
  failures: number;
  error?: string;
}

export interface Topic {
  name: string;
  watermark?: Time;
  lag: number;
  checked_at?: Time;
  released: boolean;
}

/** One second of one node. */
export interface Sample {
  at: Time;
  reads: number;
  writes: number;
  p50_ms: number;
  p99_ms: number;
}

export interface CheckReport {
  tables: number;
  rows: number;
  faults: string[];
  repaired: string[];
}
