import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Laurel } from "laurel-client";

/** `npm run server` builds it. */
const program = fileURLToPath(new URL("../node_modules/.cache/laurel", import.meta.url));

/** Ids that have broken other leaderboards, and some that would break a page. */
export const hostileNames = [
  ...["0", "007", "7", "a/b", "a%2Fb", "{x}#", "Bob", "bob", "bob ", "玩家😀", "<b>", "=1+1"],
  ...['"><img src=x onerror="document.title=1">', "__proto__", "a+b?c&d"],
];

export function scratchDirectory(): string {
  const path = mkdtempSync(join(tmpdir(), "laurel-web-"));
  process.once("exit", () => rmSync(path, { recursive: true, force: true }));
  return path;
}

/** Resolves with the first group of a pattern, once a process has printed it. */
function printed(child: ReturnType<typeof launch>, pattern: RegExp): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text: Buffer) => {
        output += text.toString();
        const found = pattern.exec(output)?.[1];
        if (found) resolve(found);
      });
    }
    child.once("error", reject).once("exit", () => reject(new Error(`the server ended:\n${output}`)));
  });
}

function launch(flags: string[], env: Record<string, string>) {
  const child = spawn(program, ["serve", "--resp", "off", ...flags], { env: { PATH: process.env.PATH, ...env } });
  process.once("exit", () => child.kill());
  return child;
}

/** The real binary, on a port and a directory of its own. */
export class Server {
  private constructor(
    private child: ReturnType<typeof launch>,
    private readonly data: string,
    readonly url: string,
    readonly key: string,
  ) {}

  static async start(data = scratchDirectory()): Promise<Server> {
    const key = crypto.randomUUID();
    const child = launch(["--http", "127.0.0.1:0", "--data", data], { LAUREL_ADMIN_KEY: key });
    return new Server(child, data, await printed(child, /msg=serving http=(\S+)\s/), key);
  }

  /** Starts the demo, and takes the address and the key from the link that it prints. */
  static async demo(): Promise<Server> {
    const data = scratchDirectory();
    const child = launch(["--http", "127.0.0.1:0", "--data", data, "--demo"], {});
    const link = new URL(await printed(child, /(http:\S+#key=\S+)\s/));
    return new Server(child, data, link.origin, new URLSearchParams(link.hash.slice(1)).get("key") ?? "");
  }

  get api(): Laurel {
    return new Laurel({ url: this.url, key: this.key });
  }

  async stop(): Promise<void> {
    if (this.child.kill("SIGKILL")) await once(this.child, "exit");
  }

  /** Starts a stopped server again, at the same address and with the same data. */
  async resume(): Promise<void> {
    this.child = launch(["--http", new URL(this.url).host, "--data", this.data], { LAUREL_ADMIN_KEY: this.key });
    await printed(this.child, /msg=(serving)/);
  }
}
