// Builds the playground into `dist/`: static files for any web server.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

/** The main thread's usual size, which the compiler's limit on nesting counts on. */
const STACK_BYTES = 8 << 20;

// The crate type is given here so that ordinary builds do not link a library that nobody loads.
const messages = execFileSync(
  "cargo",
  [
    ...["rustc", "--lib", "--crate-type=cdylib", "--release", "--locked"],
    ...["--target=wasm32-unknown-unknown", "--message-format=json-render-diagnostics"],
    ...["--", "-Cstrip=symbols", `-Clink-arg=-zstack-size=${STACK_BYTES}`],
  ],
  { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] },
);
const wasm = messages
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).filenames ?? [])
  .find((name) => name.endsWith(".wasm"));

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["playground/main.js", "playground/worker.js", "playground/style.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
});
copyFileSync(wasm, "dist/callframe.wasm");
copyFileSync("playground/index.html", "dist/index.html");

// The bundled packages' licences ask to travel with their code.
const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => /^node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
);
const licences = ["../..", ...new Set(bundled)].map(
  (folder) => `${folder.replace("../..", "callframe")}\n\n${readFileSync(`${folder}/LICENSE`)}`,
);
writeFileSync("dist/LICENSES.txt", licences.join("\n\n"));
console.log(`The playground is in ${process.cwd()}/dist`);
