import { invalid, LaurelError, refusalOf } from "./errors.js";
import { parseReply, stringifyJson } from "./json.js";

export interface ClientOptions {
  /** The server, by default http://127.0.0.1:7380. */
  url?: string;
  /** An API key or a player's token. Without one, only public boards can be read. */
  key?: string;
  /** How long after its start a call may still be repeated: 15 seconds by default, 5 minutes at most, 0 for never. */
  retryForMs?: number;
  /** Aborts every call. */
  signal?: AbortSignal;
  /** Sends the requests, for custom agents or tracing. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** A query's parameters. Undefined ones are left out, and a list repeats its name. */
export type Query = Record<string, string | number | bigint | boolean | Date | readonly string[] | undefined>;

export interface Call {
  method?: "GET" | "POST" | "PUT" | "DELETE";
  /** The segments after /v1, not yet escaped. */
  path: readonly string[];
  query?: Query;
  /** A Blob is sent as it is, and anything else as JSON. */
  body?: unknown;
  /** Marks a call whose second delivery would differ. It is repeated only if it cannot have taken effect. */
  once?: boolean;
}

/** Half the time for which a server keeps an ephemeral id. */
const maxRetryForMs = 5 * 60_000;

/** Pauses that grow from 50 ms to 2 s, spread at random so that clients do not return together. */
export function backoff(attempt: number, after?: LaurelError): number {
  return (Math.min(50 * 2 ** attempt, 2000) * (1 + Math.random())) / 2 + (after?.retryAfterMs ?? 0);
}

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason as Error);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/** Whether the same request may succeed later. */
export function passing(error: unknown): error is LaurelError {
  return error instanceof LaurelError && ["network", "unavailable", "rate_limited"].includes(error.code);
}

/** The server takes null for no id, and untyped callers send it. */
export function lacksId({ id }: { id?: string | null }): boolean {
  return id === undefined || id === null;
}

/** Sends calls, and repeats those that may be repeated. */
export class Transport {
  readonly #options: ClientOptions;
  readonly #base: string;
  readonly #retryForMs: number;

  constructor(options: ClientOptions) {
    const url = options.url ?? "http://127.0.0.1:7380";
    if (!/^https?:\/\/[^/?#@\s]+(\/[^?#\s]*)?$/.test(url))
      throw invalid("url is not a server's: write it like http://127.0.0.1:7380");
    if (/[^\x20-\x7e]/.test(options.key ?? "")) throw invalid("the key holds a character that no key has: copy it again");
    this.#options = options;
    this.#base = url.replace(/\/+$/, "");
    this.#retryForMs = Math.min(options.retryForMs ?? 15_000, maxRetryForMs);
  }

  get signal(): AbortSignal | undefined {
    return this.#options.signal;
  }

  with(changes: ClientOptions): Transport {
    return new Transport({ ...this.#options, ...changes });
  }

  /** Returns an id that lets the server recognise one call's repeats, unless there will be none. */
  retryId(): string | undefined {
    return this.#retryForMs > 0 ? randomId() : undefined;
  }

  async json<T>(call: Call): Promise<T> {
    return parseReply(await this.text(call)) as T;
  }

  async nothing(call: Call): Promise<void> {
    await this.text(call);
  }

  text(call: Call): Promise<string> {
    return this.send(call, (reply) => reply.text());
  }

  stream(call: Call): Promise<ReadableStream<Uint8Array>> {
    return this.send(call, (reply) => reply.body ?? new Blob().stream());
  }

  /** Sends a call until `read` has had a successful reply, or it may not be repeated. */
  async send<T>(call: Call, read: (reply: Response) => Promise<T> | T): Promise<T> {
    const url = this.#url(call);
    const init = this.#init(call);
    const start = Date.now();
    for (let attempt = 0; ; attempt++) {
      try {
        const reply = await (this.#options.fetch ?? fetch)(url, init);
        if (!reply.ok) throw await refusalOf(reply);
        return await read(reply);
      } catch (cause) {
        const error = this.explain(cause);
        const pause = backoff(attempt, error);
        const unheard = error.status === 429;
        if (!passing(error) || (call.once && !unheard) || Date.now() + pause >= start + this.#retryForMs) throw error;
        await sleep(pause, this.signal);
        // A frozen tab or a sleeping device can wake when the server has forgotten the call's id.
        if (Date.now() - start > maxRetryForMs) throw error;
      }
    }
  }

  /** Gives a failure of fetch its code. An abort is thrown as the signal gave it. */
  explain(cause: unknown): LaurelError {
    this.signal?.throwIfAborted();
    if (cause instanceof LaurelError) return cause;
    return new LaurelError("network", `no reply from ${this.#base}: check that the server runs and can be reached`, { cause });
  }

  #url({ path, query = {} }: Call): string {
    const parameters = Object.entries(query).flatMap(([name, value]) =>
      [value ?? []].flat().map((one) => `${name}=${escape(one instanceof Date ? one.toISOString() : String(one))}`),
    );
    for (const segment of path) {
      // These would address another route.
      if (/^\.{0,2}$/.test(segment))
        throw invalid(`"${segment}" cannot be an id: use 1 to 255 bytes of text other than . and ..`);
    }
    return `${this.#base}/v1/${path.map(escape).join("/")}${parameters.length > 0 ? "?" : ""}${parameters.join("&")}`;
  }

  #init({ method = "GET", body }: Call): RequestInit {
    const headers: Record<string, string> = {};
    if (this.#options.key) headers.Authorization = `Bearer ${this.#options.key}`;
    // A redirect would turn a write into a GET.
    const init: RequestInit = { method, headers, signal: this.signal, redirect: "manual" };
    if (body === undefined) return init;
    headers["Content-Type"] = body instanceof Blob ? "application/octet-stream" : "application/json";
    return { ...init, body: body instanceof Blob ? body : stringifyJson(body) };
  }
}

function escape(text: string): string {
  if (/\p{Surrogate}/u.test(text)) throw invalid(`${JSON.stringify(text)} holds half a character: cut text between characters`);
  return encodeURIComponent(text);
}

export function randomId(): string {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
