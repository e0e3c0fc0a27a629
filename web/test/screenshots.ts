// Photographs every page of the demo into screenshots/, for a person to look at.
// Usage: npm run screenshots -- [PATTERN of file names]
import { setTimeout } from "node:timers/promises";
import type { BrowserContextOptions } from "playwright-core";
import { everyPage, launchBrowser, newPage, openConsole, settled, visit } from "./browser.js";
import { Server } from "./server.js";

const phone = { viewport: { width: 390, height: 800 }, isMobile: true };
const looks: Record<string, BrowserContextOptions> = {
  en: {},
  "zh-dark": { locale: "zh-CN", colorScheme: "dark" },
  "en-phone": phone,
  "zh-phone": { ...phone, locale: "zh-CN" },
};
const wanted = new RegExp(process.argv[2] ?? "");

const [server, browser] = await Promise.all([Server.demo(), launchBrowser()]);
const pages = Object.entries(await everyPage(server));
for (const [look, options] of Object.entries(looks)) {
  const { page, faults } = await newPage(browser, server, { ...options, reducedMotion: "reduce" });
  async function shoot(name: string, open: () => Promise<unknown>) {
    if (!wanted.test(`${look}/${name}`)) return;
    await open();
    await setTimeout(400); // for the parts that load without a spinner
    await page.screenshot({ path: `screenshots/${look}/${name}.png`, fullPage: name !== "api" });
  }
  await shoot("embed", () => page.goto("/embed/arena"));
  await shoot("sign-in", () => page.goto("/console/"));
  await openConsole(page, server.key);
  for (const [name, path] of pages) await shoot(name, () => visit(page, path).then(() => settled(page)));
  for (const fault of faults) console.error(fault);
  await page.close();
}
await browser.close();
await server.stop();
