import type { JsonObject, Score } from "laurel-client";
import { language } from "./i18n.js";

/** Groups a score's digits as text, so that none is lost. */
export function score(digits: Score): string {
  return digits.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** Fills a fixed-point score up with zeros, so that the points of a column line up. */
export function padded(digits: Score, decimals = 0): Score {
  const [whole = "", fraction = ""] = digits.split(".");
  return decimals > 0 ? `${whole}.${fraction.padEnd(decimals, "0")}` : digits;
}

export function count(n: number): string {
  return score(String(n));
}

/** Shortens a number for an axis. */
export function rough(n: number): string {
  return n.toLocaleString(language.value, { notation: "compact", maximumSignificantDigits: 3 });
}

export function date(time: string, options: Intl.DateTimeFormatOptions): string {
  return new Date(time).toLocaleString(language.value, { hourCycle: "h23", ...options });
}

export function moment(time: string): string {
  return date(time, { dateStyle: "medium", timeStyle: "short" });
}

/** Writes a date such as 2027-01-02, which belongs to no time zone. */
export function day(text: string, options: Intl.DateTimeFormatOptions = { month: "short", day: "numeric" }): string {
  return date(text, { ...options, timeZone: "UTC" });
}

export function addDays(text: string, days: number): string {
  return new Date(Date.parse(text) + days * 86_400_000).toISOString().slice(0, 10);
}

/** Names a day of the week, where Monday is 0. */
export function weekday(index: number, length: "long" | "narrow"): string {
  return day(addDays("2024-01-01", index), { weekday: length });
}

const units = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

const relativeFormats = {
  en: new Intl.RelativeTimeFormat("en", { style: "narrow", numeric: "auto" }),
  "zh-CN": new Intl.RelativeTimeFormat("zh-CN", { numeric: "auto" }),
};

export function relative(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  // Two of a unit at least, since "next month" and "yesterday" speak of the calendar and not of a length.
  const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= (size > 3600 ? 2 * size : size)) ?? ["second", 1];
  return relativeFormats[language.value].format(Math.trunc(seconds / size) || 0, unit);
}

/** Returns what a member is called: the name in their profile, or else their id. */
export function displayName(member: string, profile?: JsonObject | null): string {
  const names = [profile?.name, profile?.nickname, profile?.display_name];
  return names.find((name): name is string => typeof name === "string" && name.trim() !== "") ?? member;
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
