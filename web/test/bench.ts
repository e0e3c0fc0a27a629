// Measures the console on one large board that is taking writes, and prints a table.
// Usage: npm run bench -- [MEMBERS] [DIRECTORY that keeps the board for the next run]
import { setTimeout } from "node:timers/promises";
import { launchBrowser, newPage, openConsole } from "./browser.js";
import { Server } from "./server.js";

const members = Number(process.argv[2] ?? 10_000_000);
const batchRows = 10_000;
const rounds = 9;
const random = (below: number) => Math.floor(Math.random() * below);

const server = await Server.start(process.argv[3]);
const board = server.api.board("large");
const levels = [1, 10, 50, 100].map((from) => ({ name: `Top ${from}%`, from }));
await board.define({ tiers: { by: "percent", levels } });

let filled = await board.count();
async function fill() {
  while (filled < members) {
    const first = filled;
    filled = Math.min(first + batchRows, members);
    const rows = Array.from({ length: filled - first }, (_, i) => `{"member":"player-${first + i}","score":${random(1e9)}}`);
    // Without the client, whose request ids would double the time that this takes.
    const init = { method: "POST", headers: { Authorization: `Bearer ${server.key}` }, body: `{"scores":[${rows.join()}]}` };
    await (await fetch(`${server.url}/v1/boards/large/scores/batch`, init)).arrayBuffer();
  }
}
await Promise.all([fill(), fill(), fill()]);
if ((await board.count()) !== members) throw new Error("the board did not take every member");

/** Sends up to ten batches a second, each with a new leader. */
async function play(signal: AbortSignal) {
  for (let best = 1e9; !signal.aborted; best++) {
    const scores = Array.from({ length: 100 }, (_, i) => ({
      member: `player-${random(members)}`,
      score: i === 0 ? best : random(1e9),
    }));
    await Promise.all([board.submitBatch(scores), setTimeout(100)]);
  }
}
const stop = new AbortController();
const playing = play(stop.signal);

const browser = await launchBrowser();
const { page } = await newPage(browser, server);
await openConsole(page, server.key, "keys");

/** Runs a script in the page, and returns the milliseconds until the frame after a row matches. */
function timeInPage(script: string, selector: string, text: string, since = "performance.now()"): Promise<number> {
  return page.evaluate(`(async () => {
    const start = ${since};
    ${script};
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(${JSON.stringify(selector)})?.textContent.includes(${JSON.stringify(text)}));
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  })()`);
}
const search = (n: number, text: string) =>
  `const form = document.forms[${n}]; form.text.value = "${text}"; form.requestSubmit()`;

async function report(what: string, measure: () => Promise<number>) {
  const times: number[] = [];
  while (times.length < rounds) times.push(await measure());
  times.sort((a, b) => a - b);
  console.log(`| ${what} | ${times[rounds >> 1]?.toFixed(0) ?? ""} ms | ${times.at(-1)?.toFixed(0) ?? ""} ms |`);
}

console.log(`${members.toLocaleString("en")} members, ${rounds} rounds\n\n| | Median | Worst |\n|---|--:|--:|`);
await report("Load the console and show the board", async () => {
  await page.goto("about:blank");
  await page.goto("/console/#/boards/large", { waitUntil: "commit" });
  return timeInPage("", ".standings tbody tr", "player-", "0");
});

// The browser reports the tasks of over 50 ms.
await page.evaluate(`window.longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" })`);
const frames = await page.evaluate<number>(`(async () => {
  let frames = 0;
  for (const end = performance.now() + 3000; performance.now() < end; frames++) await new Promise(requestAnimationFrame);
  return frames;
})()`);
await report("Jump to a rank", () => {
  const rank = 1 + random(members);
  return timeInPage(search(1, String(rank)), ".standings tbody .rank", rank.toLocaleString("en"));
});
await report("Jump to a member", () => {
  const member = `player-${random(members)}`;
  return timeInPage(search(0, member), "tr[aria-current]", member);
});
const longTasks = await page.evaluate<number[]>("longTasks");
console.log(`\nFrames a second while the top changes ten times a second: ${Math.round(frames / 3)}`);
console.log(
  `Longest task: ${longTasks.length > 0 ? `${Math.max(...longTasks)} ms, and ${longTasks.length} over 50 ms` : "under 50 ms"}`,
);

stop.abort();
await playing;
await Promise.all([browser.close(), server.stop()]);
