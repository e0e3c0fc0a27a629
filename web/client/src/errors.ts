/** The stable name of a kind of refusal. `network` is the client's own: no reply came, and a write may have applied. */
export type Code =
  | "invalid"
  | "unauthenticated"
  | "forbidden"
  | "banned"
  | "no_attempts"
  | "anomaly"
  | "no_board"
  | "not_ranked"
  | "no_period"
  | "no_snapshot"
  | "not_found"
  | "conflict"
  | "period_closed"
  | "already_claimed"
  | "too_large"
  | "rate_limited"
  | "unavailable"
  | "internal"
  | "network";

/** Why one row of a batch was refused. */
export interface Refusal {
  code: Code;
  detail: string;
}

/** A failed call. The message names the cause and the remedy. */
export class LaurelError extends Error {
  override readonly name = "LaurelError";
  /** The HTTP status, or 0 if the server gave none. */
  readonly status: number;
  /** How long the server asks to be left alone. */
  readonly retryAfterMs: number;

  constructor(
    readonly code: Code,
    message: string,
    options: { status?: number; retryAfterMs?: number; cause?: unknown } = {},
  ) {
    super(message, options);
    this.status = options.status ?? 0;
    this.retryAfterMs = options.retryAfterMs ?? 0;
  }
}

export function invalid(message: string): LaurelError {
  return new LaurelError("invalid", message);
}

/** Turns the refusal with one code into null. */
export async function nullOn<T>(code: Code, call: Promise<T>): Promise<T | null> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof LaurelError && error.code === code) return null;
    throw error;
  }
}

/** Reads a problem document, or makes do with the status of a proxy's own page. */
export async function refusalOf(reply: Response): Promise<LaurelError> {
  const { status } = reply;
  const problem = (await reply.json().catch(() => null)) as Partial<Refusal> | null;
  return new LaurelError(
    problem?.code ?? (status === 429 ? "rate_limited" : status >= 502 && status <= 504 ? "unavailable" : "internal"),
    problem?.detail ?? `the reply has the status ${status} and is not a Laurel server's: check the URL`,
    { status, retryAfterMs: 1000 * Number(reply.headers.get("Retry-After")) || 0 },
  );
}
