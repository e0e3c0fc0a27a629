import type { Call, Transport } from "./transport.js";

export interface PageOptions {
  /** 100 by default and 1,000 at most. */
  limit?: number;
  /** The `next` of an earlier page. */
  cursor?: string;
}

export interface Page<T> {
  items: T[];
  next: string | null;
}

/** A list that the server gives in pages. Iterate over it with `for await`, or ask for one page. */
export class List<T> implements AsyncIterable<T> {
  constructor(
    private readonly transport: Transport,
    private readonly key: string,
    private readonly call: Call,
  ) {}

  async page({ limit, cursor }: PageOptions = {}): Promise<Page<T>> {
    const reply = await this.transport.json<Record<string, unknown>>({
      ...this.call,
      query: { ...this.call.query, limit, cursor },
    });
    return { items: reply[this.key] as T[], next: (reply.next ?? null) as string | null };
  }

  async *[Symbol.asyncIterator](): AsyncIterator<T> {
    let cursor: string | undefined;
    do {
      const page = await this.page({ limit: 1000, cursor });
      yield* page.items;
      cursor = page.next ?? undefined;
    } while (cursor !== undefined);
  }

  async all(): Promise<T[]> {
    const items: T[] = [];
    for await (const item of this) items.push(item);
    return items;
  }
}
