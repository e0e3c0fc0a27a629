import { LaurelError, type Refusal } from "./errors.js";
import { parseReply } from "./json.js";
import { backoff, passing, sleep, type Call, type Transport } from "./transport.js";
import type { Entry, EntriesPage } from "./types/standings.js";

/** What a live stream says. After `interrupted` it reconnects by itself, and starts with the whole state again. */
export type Update =
  { type: "top"; page: EntriesPage } | { type: "member"; entry: Entry | null } | { type: "interrupted"; error: LaurelError };

/** The server sends a comment far more often, so a connection that is silent for this long is dead. */
const silenceMs = 60_000;

/** Yields the lines of a long reply. Leaving the loop closes its connection. */
async function* lines(transport: Transport, call: Call, patienceMs?: number): AsyncGenerator<string> {
  const reader = (await transport.stream(call)).getReader();
  const decoder = new TextDecoder();
  const close = () => reader.cancel().catch(() => undefined); // a broken stream is closed already
  try {
    for (let rest = ""; ;) {
      const timer = patienceMs === undefined ? undefined : setTimeout(() => void close(), patienceMs);
      const { done, value } = await reader.read().finally(() => clearTimeout(timer));
      if (done) return;
      const parts = (rest + decoder.decode(value, { stream: true })).split("\n");
      rest = parts.pop() ?? "";
      yield* parts;
    }
  } catch (cause) {
    throw transport.explain(cause);
  } finally {
    await close();
  }
}

/** Reads server-sent events through fetch, since EventSource could take a key only in the URL. */
export async function* watch(transport: Transport, call: Call): AsyncGenerator<Update, void> {
  const unrepeated = transport.with({ retryForMs: 0 });
  for (let failures = 0; ; failures++) {
    let error = new LaurelError("network", "the server ended the stream");
    try {
      let event = "";
      for await (const line of lines(unrepeated, call, silenceMs)) {
        if (line.startsWith("event: ")) event = line.slice("event: ".length);
        if (!line.startsWith("data: ")) continue;
        const data = parseReply(line.slice("data: ".length));
        if (event === "end") throw new LaurelError((data as Refusal).code, (data as Refusal).detail);
        if (event === "top") yield { type: "top", page: data as EntriesPage };
        else if (event === "member") yield { type: "member", entry: data as Entry | null };
        else continue;
        failures = 0;
      }
    } catch (cause) {
      if (!passing(cause)) throw cause;
      error = cause;
    }
    yield { type: "interrupted", error };
    await sleep(backoff(failures, error), transport.signal);
  }
}

/** Reads an export, which is whole only if its last line counts the others. */
export async function* exported(transport: Transport, call: Call): AsyncGenerator<Entry, void> {
  let count = 0;
  for await (const line of lines(transport, call)) {
    const row = parseReply(line) as Entry | { end: true; total: number };
    if ("end" in row) {
      if (row.total === count) return;
      break;
    }
    count++;
    yield row;
  }
  throw new LaurelError("network", `the export broke off after ${count} entries: start it again`);
}
