import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core";
import type { Server } from "./server.js";

export function launchBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, "chromium"));
  const executablePath = process.env.LAUREL_TEST_CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("chromium is not on PATH: install it, or name a browser in LAUREL_TEST_CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Opens a page in a profile of its own. `faults` collects its errors, and whatever it asks of another host. */
export async function newPage(browser: Browser, server: Server, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({
    baseURL: server.url,
    locale: "en-US",
    viewport: { width: 1360, height: 860 },
    ...options,
  });
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    // Refusals are replies like any other, but the browser logs them.
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== server.url) faults.push(`asked for ${request.url()}`);
  });
  return { page, faults };
}

/** Signs in by link, and goes to a page of the console. */
export async function openConsole(page: Page, key: string, path = "boards"): Promise<void> {
  await page.goto(`/#key=${encodeURIComponent(key)}`);
  await page.locator("main h1").waitFor();
  await visit(page, path);
}

export async function visit(page: Page, path: string): Promise<void> {
  await page.goto(`/console/#/${path}`);
  await page.evaluate("new Promise(requestAnimationFrame)");
}

/** Waits until every part of the page has its data. */
export async function settled(page: Page): Promise<void> {
  await page.locator("main h1").waitFor();
  await page.locator("body:not(:has(.loading))").waitFor();
}

/** Returns the path of every page of the console, for the demo's first board of each kind. */
export async function everyPage(server: Server): Promise<Record<string, string>> {
  const boards = await server.api.boards().all();
  const [leader] = (await server.api.board("arena").page({ limit: 1 })).entries;
  const areas = ["boards", "new", "players", "reviews", "activity", "server", "keys", "webhooks", "audit", "api"];
  return {
    ...Object.fromEntries(areas.map((area) => [area, area])),
    ...Object.fromEntries(boards.map(({ id }) => [`board-${id}`, `boards/${id}`])),
    ...Object.fromEntries(["periods", "files", "embed", "settings"].map((tab) => [`tab-${tab}`, `boards/arena/${tab}`])),
    player: `players/${encodeURIComponent(leader?.member ?? "")}?board=arena`,
  };
}
