import assert from "node:assert/strict";
import { test } from "node:test";
import { everyPage, launchBrowser, newPage, openConsole, settled, visit } from "./browser.js";
import { Server } from "./server.js";

test("every page of the demo opens from its link, in Chinese, and fits a phone", async (t) => {
  const [server, browser] = await Promise.all([Server.demo(), launchBrowser()]);
  t.after(() => Promise.all([server.stop(), browser.close()]));
  const viewport = { width: 360, height: 740 };
  const { page, faults } = await newPage(browser, server, { locale: "zh-CN", viewport, reducedMotion: "reduce" });
  await openConsole(page, server.key);
  assert.equal(await page.locator("h1").textContent(), "排行榜");

  for (const path of Object.values(await everyPage(server))) {
    await visit(page, path);
    await settled(page);
    assert.deepEqual(await page.getByRole("alert").allTextContents(), [], path);
    assert.ok(Number(await page.evaluate("document.documentElement.scrollWidth")) <= viewport.width, `${path} is too wide`);
  }

  // Saving a board's form as it opens must change nothing, whatever kind of board it is.
  for (const board of await server.api.boards().all()) {
    await visit(page, `boards/${board.id}/settings`);
    const [reply] = await Promise.all([
      page.waitForResponse((reply) => reply.request().method() === "PUT"),
      page.getByRole("button", { name: "保存", exact: true }).click(),
    ]);
    assert.equal(reply.status(), 200, board.id);
    assert.deepEqual(await server.api.board(board.id).definition(), board);
  }
  assert.deepEqual(faults, []);
});
