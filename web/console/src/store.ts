import { useLayoutEffect, useState } from "preact/hooks";

/** A value outside the tree that components can follow. */
export class Store<T> {
  readonly #listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.#listeners) listener();
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, setValue] = useState(store.value);
  useLayoutEffect(() => store.subscribe(() => setValue(store.value)), [store]);
  return store.value;
}

/** Whether the page can be seen. A hidden one lets go of its stream, since a browser has six connections to a server. */
export const visible = new Store(!document.hidden);
document.addEventListener("visibilitychange", () => visible.set(!document.hidden));
