import { Laurel, type Caller } from "laurel-client";
import { Store } from "./store.js";

const item = "laurel.key";

/** The server's address, which is above /console/ even behind a proxy that adds a prefix. */
export const serverUrl = new URL("..", location.href).href;

export function connect(key: string): Laurel {
  return new Laurel({ url: serverUrl, key, retryForMs: 3000 });
}

export const key = new Store(sessionStorage.getItem(item) ?? localStorage.getItem(item));

/** Whose the key is, once the server has said. */
export const caller = new Store<Caller | null>(null);

/** Whether to offer something. The server has the last word. */
export function may(role: "admin" | "writer"): boolean {
  return caller.value?.role === "admin" || caller.value?.role === role;
}

/** Keeps the key for this tab, or with `remember` for this browser. */
export function signIn(newKey: string, remember = false): void {
  (remember ? localStorage : sessionStorage).setItem(item, newKey);
  key.set(newKey);
}

export function signOut(): void {
  sessionStorage.removeItem(item);
  localStorage.removeItem(item);
  caller.set(null);
  key.set(null);
}

export function api(): Laurel {
  return connect(key.value ?? "");
}
