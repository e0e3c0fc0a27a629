import { invalid } from "./errors.js";

/** A score with its exact digits, such as "9007199254740993" or "12.340". */
export type Score = string;

/** A score to send. An integer past 2^53 must be a bigint or a string. */
export type GivenScore = string | number | bigint;

const numberSyntax = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const wholeNumber = new RegExp(`^${numberSyntax}$`);
const stringOrNumber = new RegExp(String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\w.+-])${numberSyntax}(?![\w.+-])`, "g");

/** A number within `meta`, a profile or a grant that a JavaScript number would change. It is sent back as it came. */
export class ExactNumber {
  constructor(readonly digits: string) {
    if (!wholeNumber.test(digits)) throw invalid(`${JSON.stringify(digits)} is not a JSON number`);
  }

  toString(): string {
    return this.digits;
  }
}

/** JSON that loses no digit. */
export type Json = null | boolean | number | bigint | string | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** What the numbers in a part of a reply are: the API's counts, scores, or the user's own. */
type Numbers = "counts" | "scores" | "own";

const scoreKeys = new Set(["score", "fields", "previous", "min", "max"]);
const ownKeys = new Set(["meta", "profile", "grant", "data", "detail"]);

/** Reads JSON. Numbers that a double cannot hold become {@link ExactNumber}. */
export function parseJson(text: string): Json {
  return parse(text, "own") as Json;
}

/** Reads a reply, with every score as a string of its digits. */
export function parseReply(text: string): unknown {
  return parse(text, "counts");
}

/** JSON.parse would round, so it is given each number's index in place of its digits. */
function parse(text: string, top: Numbers): unknown {
  const literals: string[] = [];
  const indexed = text.replace(stringOrNumber, (token) => (token.startsWith('"') ? token : String(literals.push(token) - 1)));

  function restore(value: unknown, numbers: Numbers): unknown {
    if (typeof value === "number") {
      const digits = literals[value] ?? "";
      if (numbers === "scores") return digits;
      return survivesDouble(digits) ? Number(digits) : new ExactNumber(digits);
    }
    // A list under a score's key is a definition's fields.
    if (Array.isArray(value)) return value.map((item) => restore(item, numbers === "own" ? "own" : "counts"));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, restore(item, within(numbers, key))]));
  }
  return restore(JSON.parse(indexed), top);
}

function within(numbers: Numbers, key: string): Numbers {
  if (numbers !== "counts") return numbers;
  if (ownKeys.has(key)) return "own";
  return scoreKeys.has(key) ? "scores" : "counts";
}

function survivesDouble(digits: string): boolean {
  if (digits.length <= 15 && !/e/i.test(digits)) return true;
  return String(Number(digits)) === digits && !maybeRounded(Number(digits));
}

/** Whether a number is written as an integer, although its last digits may be JavaScript's own. */
function maybeRounded(n: number): boolean {
  return Math.abs(n) > Number.MAX_SAFE_INTEGER && Math.abs(n) < 1e21;
}

/** Writes JSON with the exact digits of bigints and {@link ExactNumber}s. With `indent`, it writes a value a line. */
export function stringifyJson(value: unknown, indent = ""): string {
  const colon = indent ? ": " : ":";
  function write(value: unknown, margin: string): string {
    if (typeof value === "bigint" || value instanceof ExactNumber) return value.toString();
    if (typeof value === "number" && !Number.isFinite(value))
      throw invalid(`${value} cannot be sent: JSON has only finite numbers`);
    if (typeof value === "number" && maybeRounded(value))
      throw invalid(`the number ${value} may have been rounded: give it as a bigint`);
    if (value instanceof Date && Number.isNaN(value.getTime())) throw invalid("an invalid Date cannot be sent");
    if (typeof value !== "object" || value === null || value instanceof Date) return JSON.stringify(value ?? null);

    const inner = margin + indent;
    const enclose = (open: string, parts: string[], close: string) =>
      parts.length === 0 ? open + close : open + inner + parts.join("," + inner) + margin + close;
    if (Array.isArray(value)) {
      return enclose(
        "[",
        Array.from(value, (item) => write(item, inner)),
        "]",
      );
    }
    const given = Object.entries(value).filter(([, item]) => item !== undefined);
    return enclose(
      "{",
      given.map(([key, item]) => JSON.stringify(key) + colon + write(item, inner)),
      "}",
    );
  }
  return write(value, indent && "\n");
}

/** Returns a score's digits, unless JavaScript may already have rounded it. */
export function scoreText(score: GivenScore): Score {
  if (typeof score === "number" && !(Math.abs(score) <= Number.MAX_SAFE_INTEGER)) {
    throw invalid(`the score ${score} may have been rounded: give it as a bigint or a string`);
  }
  return String(score);
}
