import { nullOn } from "./errors.js";
import { List } from "./paging.js";
import type { Call, Query, Transport } from "./transport.js";

/** The routes under one path. */
export abstract class Resource {
  constructor(
    protected readonly transport: Transport,
    private readonly base: readonly string[],
  ) {}

  protected get<T>(path: string[], query?: Query): Promise<T> {
    return this.transport.json({ path: [...this.base, ...path], query });
  }

  /** Reads what may not exist. */
  protected find<T>(path: string[]): Promise<T | null> {
    return nullOn("not_found", this.get<T>(path));
  }

  protected list<T>(key: string, path: string[], query?: Query): List<T> {
    return new List(this.transport, key, { path: [...this.base, ...path], query });
  }

  protected send<T>(method: "POST" | "PUT", path: string[], call: Omit<Call, "path" | "method"> = {}): Promise<T> {
    return this.transport.json({ ...call, method, path: [...this.base, ...path] });
  }

  /** Makes a change that has no reply. */
  protected act(method: "POST" | "PUT" | "DELETE", path: string[], call: Pick<Call, "body" | "once"> = {}): Promise<void> {
    return this.transport.nothing({ ...call, method, path: [...this.base, ...path] });
  }

  /** Adds to a set, and returns whether that was new. A repeat would be told that it was not, so there is none. */
  protected async addTo(path: string[], body?: object): Promise<boolean> {
    return (await this.send<{ added: boolean }>("PUT", path, { body, once: true })).added;
  }
}
