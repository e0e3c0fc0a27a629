import { invalid } from "./errors.js";
import { scoreText, stringifyJson } from "./json.js";
import { hex, randomId } from "./transport.js";
import type { Submission, Time } from "./types/standings.js";

const utf8 = (text: string) => new TextEncoder().encode(text);

/**
 * Returns a submission with the signature that a board with `guard.signed` asks for, and with an `id` and an `at` if
 * it had none. It is good for five minutes, in whoever's hands.
 */
export async function sign(secret: string, board: string, submission: Submission): Promise<Submission & { signature: string }> {
  if (secret === "") throw invalid("the secret is empty: read it with an admin's key");
  const whole = { ...submission, id: submission.id ?? randomId(), at: submission.at ?? new Date() };
  const { member, partition, id, at, operator, meta = null, score, fields = {} } = whole;
  // Hexadecimal sorts as the bytes do, where JavaScript's own order is that of UTF-16.
  const named = Object.entries(fields).sort(([a], [b]) => (hex(utf8(a)) < hex(utf8(b)) ? -1 : 1));
  const lines = [
    "laurel-score-1",
    board,
    member,
    partition ?? "",
    id,
    unixNanos(at),
    operator ?? "",
    meta === null ? "" : stringifyJson(meta),
    score === undefined ? "" : scoreText(score),
    ...named.map(([name, value]) => `${name}=${scoreText(value)}`),
  ];
  const key = await crypto.subtle.importKey("raw", utf8(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = await crypto.subtle.sign("HMAC", key, utf8(lines.join("\n") + "\n"));
  return { ...whole, signature: hex(new Uint8Array(signature)) };
}

function unixNanos(at: Time | Date): bigint {
  const [, seconds = "", fraction = "", zone = ""] =
    /^(.*:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)$/.exec(typeof at === "string" ? at : at.toJSON()) ?? [];
  const millis = Date.parse(seconds + zone);
  if (Number.isNaN(millis)) throw invalid("at is not a time: give a Date, or text like 2027-01-04T05:00:00+08:00");
  return BigInt(millis) * 1_000_000n + BigInt(fraction.padEnd(9, "0").slice(0, 9));
}
