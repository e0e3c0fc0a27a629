import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, beforeEach, test } from "node:test";
import type { Browser, Locator, Page } from "playwright-core";
import { launchBrowser, newPage, openConsole, visit } from "./browser.js";
import { hostileNames, Server } from "./server.js";

let server: Server;
let browser: Browser;
let page: Page;
let faults: string[];

before(async () => ([server, browser] = await Promise.all([Server.start(), launchBrowser()])));
after(() => Promise.all([server.stop(), browser.close()]));
beforeEach(async () => ({ page, faults } = await newPage(browser, server, { reducedMotion: "reduce" })));
afterEach(async () => {
  await page.close();
  assert.deepEqual(faults, []);
});

const button = (name: string, within: Page | Locator = page) => within.getByRole("button", { name, exact: true });
const field = (label: string) => page.getByLabel(label, { exact: true });
const confirm = (name: string) => button(name, page.getByRole("dialog")).click();
const shown = (text: string | RegExp) => page.getByText(text).first().waitFor();
const told = (text: string) => page.locator(".toast", { hasText: text }).waitFor({ state: "attached" });
const row = (n: number, text: string) => page.locator(`.standings tbody tr:nth-child(${n})`, { hasText: text }).waitFor();

async function enter(label: string, text: string) {
  await field(label).fill(text);
  await field(label).press("Enter");
}

test("a link signs in and leaves no key in the address, and a wrong key is refused", async () => {
  await openConsole(page, server.key);
  await page.goBack();
  assert.ok(!page.url().includes(server.key));
  await button("Sign out").click();
  await page.reload();
  await enter("Key", "wrong");
  await page.getByRole("alert").waitFor();
  await enter("Key", server.key);
  await shown("No boards yet");
});

test("a board is created, and its scores arrive live and exact", async () => {
  await openConsole(page, server.key, "new");
  await field("Id").fill("weekly");
  await field("A member's score is").selectOption("best");
  await field("Reset").selectOption("length");
  await field("Starts").fill("2100-01-01");
  await field("Time zone").fill("Asia/Shanghai");
  await shown(/Jan 15, 2100.*00:00 GMT\+8/);
  await field("Reset").selectOption("week");
  await button("Create board").click();
  await shown("No scores yet");
  const board = server.api.board("weekly");
  const { operator, period } = await board.definition();
  assert.deepEqual([operator, period?.every, period?.timezone], ["best", "week", "Asia/Shanghai"]);

  await board.submit({ member: "ann", score: 9007199254740992n });
  await row(1, "9,007,199,254,740,992");
  await button("Submit a score").click();
  await field("Member").fill("zed");
  await enter("Score", "9007199254740993");
  await row(1, "9,007,199,254,740,993");
  await row(2, "ann");

  await visit(page, "new");
  await enter("Id", "weekly");
  await shown("exists already");
  assert.equal((await board.definition()).operator, "best");
});

test("the form keeps what it has no control for, and asks before it forces a change", async () => {
  const board = server.api.board("rich");
  const { definition } = await board.define({
    operator: "add",
    fields: [{ name: "score", max: 2n ** 63n - 1n, operator: "max" }],
    period: { every: "day", day_start: "05:00" },
    snapshots: { cron: "0 */6 * * *", timezone: "Europe/Oslo" },
    rewards: [{ percent: "2.5", grant: { item: 12345678901234567890n } }],
    feed: [{ event: "win", fields: { score: "data.points" } }],
    guard: { segment: "all", max_jump: 500, on_anomaly: "flag" },
    hot: 500,
    redis_key: "lb:rich",
  });
  await openConsole(page, server.key, "boards/rich/settings");
  await field("Attempts per period").fill("9");
  await enter("Title", "Rich");
  await told("Saved");
  assert.deepEqual(await board.definition(), { ...definition, title: "Rich", guard: { ...definition.guard, max_attempts: 9 } });

  await server.api.segment("all").add("ann");
  await board.submit({ member: "ann", score: 1 });
  await field("Field").fill("points");
  await button("JSON").click();
  await field("Definition").fill((await field("Definition").inputValue()).replace('"score": "data', '"points": "data'));
  await button("Save").click();
  await button("Save anyway").click();
  assert.equal((await board.definition()).fields[0]?.name, "score");
  await confirm("Save anyway");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal((await board.definition()).fields[0]?.name, "points");
});

test("hostile names stay text, in the console and in the embed page", async () => {
  const id = "<i>/#?";
  const board = server.api.board(id);
  await board.define({ public: true, title: "<script>alert(1)</script>" });
  await board.submitBatch(hostileNames.map((member, i) => ({ member, score: 100 - i })));
  const names = async () => {
    await row(hostileNames.length, "a+b");
    assert.equal(await page.locator("main :is(b, i, img, script)").count(), 0);
    return page.locator(".standings .name").allTextContents();
  };
  await page.goto(`/embed/${encodeURIComponent(id)}?rows=20&theme=dark&background=transparent`);
  assert.deepEqual(await names(), hostileNames);

  await openConsole(page, server.key, `boards/${encodeURIComponent(id)}`);
  assert.deepEqual(await names(), hostileNames);
  const links = await Promise.all((await page.locator("a.member").all()).map((link) => link.getAttribute("href")));
  for (const [i, link] of links.entries()) {
    await page.goto(`/console/${link ?? ""}`);
    await page
      .getByRole("region", { name: "Ranks" })
      .getByText(String(100 - i), { exact: true })
      .waitFor();
    assert.equal(await page.locator("h1").textContent(), hostileNames[i]);
  }

  await server.api
    .player("Bob")
    .setProfile({ name: "<img src=x>", avatar: `${server.url.replace("127.0.0.1", "localhost")}/a.png` });
  await visit(page, `boards/${encodeURIComponent(id)}`);
  assert.ok((await names()).includes("<img src=x>"));
});

test("the embed page is live in a frame, and shows no private board", async () => {
  await server.api.board("open").define({ public: true });
  await server.api.board("secret").define();
  await openConsole(page, server.key, "boards/open/embed");
  const frame = page.frameLocator("iframe");
  await frame.getByText("No scores yet").waitFor();
  await server.api.board("open").submit({ member: "ann", score: 1234 });
  await frame.getByText("1,234").waitFor();
  await page.goto("/embed/secret");
  await shown("This board is not public");
});

test("a jump finds a member, and a rank that many share", async () => {
  const board = server.api.board("dense");
  await board.define({ ranking: "dense" });
  await board.submitBatch(Array.from({ length: 900 }, (_, i) => ({ member: `m${i}`, score: -Math.floor(i / 3) })));
  await openConsole(page, server.key, "boards/dense");
  await enter("Go to rank", "101");
  await row(1, "m300");
  await button("Next page").click();
  await row(1, "m325");
  await enter("Member id", "m777");
  await page.locator("tr[aria-current]", { hasText: "m777" }).waitFor();
  await enter("Member id", "nobody");
  await shown("nobody has no entry here");
});

test("a held score is reviewed, and then its period closes", async () => {
  const board = server.api.board("cup");
  await board.define({ period: { every: "manual" }, guard: { max_jump: "10x" } });
  await board.submitBatch(["ann", "bob"].flatMap((member) => [10, 5000].map((score) => ({ member, score }))));
  await openConsole(page, server.key, "reviews");
  await button("Approve", page.getByRole("row", { name: "ann" })).click();
  await confirm("Approve");
  await button("Discard", page.getByRole("row", { name: "bob" })).click();
  await confirm("Discard");
  await shown("Nothing to review");

  await visit(page, "boards/cup/periods");
  await button("Close period").click();
  await confirm("Close period");
  await told("Period closed");
  await page.getByRole("link", { name: "1", exact: true }).click();
  await row(1, "5,000");
  await row(2, "bob");
  assert.equal((await board.at({ period: "1" }).member("bob"))?.score, "10");
});

test("a player is corrected, banned, let back and erased", async () => {
  const board = server.api.board("duel");
  await board.define();
  await board.submit({ member: "eve", score: 999 });
  await openConsole(page, server.key, "players");
  await enter("Find a player by id", "eve");
  await button("Correct").click();
  await page.getByRole("dialog").getByLabel("Score").fill("12");
  await confirm("Correct");
  await told("Score corrected");

  await button("Ban").click();
  await enter("Reason", "aimbot");
  await shown("Banned for good");
  await shown("Not ranked on any board");
  await assert.rejects(board.submit({ member: "eve", score: 1 }), { code: "banned" });
  await button("Lift ban").click();
  await confirm("Lift ban");
  await told("Ban lifted");
  assert.equal((await board.member("eve"))?.score, "12");

  await button("Erase").click();
  await enter("Type the id to confirm", "eva");
  await shown("That is not the id.");
  await enter("Type the id to confirm", "eve");
  await told("Player erased");
  assert.equal(await board.member("eve"), null);
});

test("a file is imported and exported", async () => {
  await server.api.board("files").define();
  await openConsole(page, server.key, "boards/files/files");
  const buffer = Buffer.from("member,score\n玩家,9007199254740993\nbob,lots\n");
  await field("File").setInputFiles({ name: "scores.csv", mimeType: "text/csv", buffer });
  await button("Import").click();
  await shown("nothing was imported");
  await field("Skip bad rows").check();
  await button("Import").click();
  await shown("1 applied");
  const [download] = await Promise.all([page.waitForEvent("download"), button("CSV").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /\n1,玩家,9007199254740993,/);
});

test("a key made here signs in with its own role, until it is revoked", async () => {
  await openConsole(page, server.key, "keys");
  await button("New key").click();
  await enter("Name", "designer");
  const key = await page.locator(".copyable code").textContent();
  await page.keyboard.press("Escape");

  await openConsole(page, key ?? "");
  await shown("designer");
  assert.equal(await page.getByRole("link", { name: /Keys|New board/ }).count(), 0);
  await server.api.admin.revokeKey("designer");
  await button("Sign in").waitFor();
});

test("tiers and rewards are set in the form, and tables are picked by tier, snapshot and partition", async () => {
  await openConsole(page, server.key, "new");
  await field("Id").fill("realms");
  await field("Partitions").selectOption("independent");
  await field("Reset").selectOption("manual");
  await button("Add a tier").click();
  await field("Name").fill("Gold");
  await field("From").fill("100");
  await button("Add a reward").click();
  await field("Ranks").fill("1-3");
  await enter("Grant", '{"gems": 5}');
  await told("Board created");
  const board = server.api.board("realms", { partition: "eu" });
  assert.deepEqual((await board.definition()).rewards, [{ ranks: "1-3", grant: { gems: 5 } }]);

  await board.submit({ member: "ann", score: 50 });
  await board.takeSnapshot("early");
  await board.submit({ member: "bob", score: 200 });
  await board.submit({ member: "cy", score: 1, partition: "na" });
  await row(2, "ann");
  await page.getByRole("img", { name: "Down 1" }).waitFor();
  await page.getByRole("region", { name: "Tiers" }).getByRole("link", { name: "Gold" }).click();
  await page.locator(".standings tbody tr:only-child", { hasText: "bob" }).waitFor();
  await button("Top").click();
  await field("Partition").selectOption("na");
  await row(1, "cy");
  await field("Partition").selectOption("eu");
  await row(1, "bob");
  await field("Snapshot").selectOption("early");
  await row(1, "ann");
});

test("a profile and a webhook are edited, and the language is remembered", async () => {
  await openConsole(page, server.key, "players/dee");
  await button("Edit").click();
  await page.getByRole("textbox", { name: "Profile" }).fill('{"name": "Dee", "account": 12345678901234567890}');
  await confirm("Save");
  await shown(/^12345678901234567890$/);
  await page.getByRole("heading", { name: "Dee", exact: true }).waitFor();

  await visit(page, "webhooks");
  await button("New webhook").click();
  await field("Id").fill("backend");
  await field("Boards").fill("none");
  await enter("URL", `${server.url}/nowhere`);
  await shown("whsec_");
  await confirm("Done");
  assert.deepEqual((await server.api.admin.webhooks())[0]?.boards, ["none"]);

  await field("Language").selectOption("zh-CN");
  await shown("新建 Webhook");
  await page.reload();
  await shown("新建 Webhook");
});
