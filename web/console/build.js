// Builds the console into internal/console/dist, which is committed so that `go build` needs no Node.
// With --check it writes nothing, and fails if that directory is not what the sources give.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const dist = join(here, "../../internal/console/dist");

const { outputFiles } = await build({
  absWorkingDir: here,
  entryPoints: { console: "src/main.tsx", embed: "src/embed.tsx" },
  outdir: dist,
  bundle: true,
  minify: true,
  format: "esm",
  charset: "utf8",
  target: "es2022",
  write: false,
});

const files = new Map(outputFiles.map((file) => [basename(file.path), Buffer.from(file.contents)]));
for (const name of readdirSync(join(here, "static"))) files.set(name, readFileSync(join(here, "static", name)));
files.set("preact-license.txt", readFileSync(join(here, "../node_modules/preact/LICENSE")));

if (process.argv.includes("--check")) {
  const built = readdirSync(dist);
  const current = (name) => built.includes(name) && files.get(name)?.equals(readFileSync(join(dist, name)));
  const stale = [...new Set([...built, ...files.keys()])].filter((name) => !current(name));
  if (stale.length > 0) {
    console.error(`internal/console/dist is stale (${stale.join(", ")}): run \`npm run build\` in web/ and commit the result`);
    process.exitCode = 1;
  }
} else {
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist, { recursive: true });
  for (const [name, contents] of files) writeFileSync(join(dist, name), contents);
}
