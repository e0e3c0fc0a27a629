import { Store } from "./store.js";

/** Where the console is. It lives in the fragment, so the server has one page to serve. */
export interface Route {
  path: string[];
  query: Record<string, string | undefined>;
}

function read(): Route {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  try {
    return {
      path: path.split("/").filter(Boolean).map(decodeURIComponent),
      query: Object.fromEntries(new URLSearchParams(query)),
    };
  } catch {
    return { path: [path], query: {} }; // a broken escape names no page
  }
}

export const route = new Store(read());
addEventListener("hashchange", () => route.set(read()));

export function href(path: string[], query: Route["query"] = {}): string {
  const given = Object.entries(query).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return `#/${path.map(encodeURIComponent).join("/")}${given.length > 0 ? "?" : ""}${new URLSearchParams(given).toString()}`;
}

export function go(path: string[], query?: Route["query"]): void {
  location.hash = href(path, query);
}

/** Stays on the page with some of its query changed. */
export function refine(changes: Route["query"]): void {
  const { path, query } = read(); // `route` hears of a change only in a later task
  go(path, { ...query, ...changes });
}

/** Removes the key of a sign-in link from the address, and returns it. */
export function takeLinkKey(): string | null {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key !== null) {
    history.replaceState(null, "", "#/");
    route.set(read());
  }
  return key;
}
