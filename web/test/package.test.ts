import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { scratchDirectory, Server } from "./server.js";

const web = fileURLToPath(new URL("..", import.meta.url));

async function run(cwd: string, program: string, args: string[], env = {}): Promise<string> {
  // Without the settings of the npm that runs the tests, which point to this workspace.
  const clean = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"));
  return (await promisify(execFile)(program, args, { cwd, env: { ...Object.fromEntries(clean), ...env } })).stdout;
}

test("the packed client installs, and runs the manual's first example under strict types", async (t) => {
  const server = await Server.start();
  t.after(() => server.stop());
  const project = scratchDirectory();
  await run(web, "npm", ["pack", "--workspace", "client", "--pack-destination", project]);
  const [archive = ""] = readdirSync(project);
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  await run(project, "npm", ["install", "--offline", "--no-audit", `./${archive}`]);

  const manual = readFileSync(join(web, "../docs/typescript-client.md"), "utf8");
  const example = /```ts\n(.*?)```/s.exec(manual)?.[1] ?? "";
  writeFileSync(join(project, "main.ts"), example.replace("http://127.0.0.1:7380", server.url));
  const types = ["--typeRoots", join(web, "node_modules/@types"), "--types", "node", "--lib", "es2022", "--skipLibCheck"];
  await run(project, join(web, "node_modules/.bin/tsc"), [
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    ...types,
    "main.ts",
  ]);

  const output = await run(project, process.execPath, ["main.js"], { LAUREL_KEY: server.key });
  assert.equal(output, "ann is number 1 of 1\n1 bob 9007199254740993\n2 ann 90\n");
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync(join(web, "package-lock.json"), "utf8"), /"resolved": "\w+:/);
});
