// Builds the playground into `dist/`: static files for any web server, and `playground.html`, which
// is all of them in one.
//
// `--wasm FILE` takes a module that is built already. CALLFRAME is the path of a built `callframe`,
// which writes the students' copies of the built-in labs; without it, Cargo builds one.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

/** The main thread's usual size, which the compiler's limit on nesting counts on. */
const STACK_BYTES = 8 << 20;

/** @type {Set<string>} The folders of the packages that have been bundled. */
const packages = new Set();

/**
 * @param {string} program
 * @param {...string} args
 */
function run(program, ...args) {
  return execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

/** Returns the module's path. */
function buildWasm() {
  // The crate type is given here so that ordinary builds do not link a library that nobody loads.
  const messages = run(
    "cargo",
    ...["rustc", "--lib", "--crate-type=cdylib", "--release", "--locked"],
    ...["--target=wasm32-unknown-unknown", "--message-format=json-render-diagnostics"],
    ...["--", "-Cstrip=symbols", `-Clink-arg=-zstack-size=${STACK_BYTES}`],
  );
  const lines = messages.trim().split("\n");
  const built = lines.flatMap((line) => JSON.parse(line).filenames ?? []);
  return built.find((name) => name.endsWith(".wasm"));
}

function builtInLabs() {
  const { CALLFRAME } = process.env;
  const [program, ...args] = CALLFRAME
    ? [CALLFRAME]
    : ["cargo", "run", "--quiet", "--release", "--package=callframe", "--"];
  const scratch = mkdtempSync(join(tmpdir(), "callframe-"));
  const labs = readdirSync("../../programs/labs").map((lab) => {
    const folder = join(scratch, lab);
    run(program, ...args, "examples", lab, folder);
    const fileOf = (/** @type {string} */ name) => ({ name, text: textOf(join(folder, name)) });
    return { name: lab, files: readdirSync(folder).map(fileOf) };
  });
  rmSync(scratch, { recursive: true });
  return labs;
}

/** @param {string} path */
function textOf(path) {
  return readFileSync(path, "utf8");
}

/**
 * @param {string} entry
 * @param {Record<string, string>} define
 */
function bundle(entry, define = {}) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entry],
    define,
    target: ["safari16", "firefox115", "chrome110"],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  for (const path of Object.keys(metafile.inputs)) {
    const folder = /^node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path);
    if (folder) packages.add(folder[0]);
  }
  return outputFiles[0].text;
}

/** The bundled packages' licences ask to travel with their code. */
function licences() {
  const texts = [...packages].map((folder) => {
    const file = readdirSync(folder).find((name) => name.startsWith("LICENSE"));
    return `${folder}\n\n${textOf(`${folder}/${file}`)}`;
  });
  return [`callframe\n\n${textOf("../../LICENSE")}`, ...texts].join("\n\n");
}

const { values: options } = parseArgs({ options: { wasm: { type: "string" } } });
const wasm = readFileSync(options.wasm ?? buildWasm());
const page = textOf("playground/index.html");
const style = bundle("playground/style.css");
const script = bundle("playground/main.js", {
  WORKER_SCRIPT: JSON.stringify(bundle("playground/worker.js")),
  BUILT_IN_LABS: JSON.stringify(builtInLabs()),
});

const scriptHash = createHash("sha256").update(script).digest("base64");
const single = page
  .replace("script-src 'self'", `script-src 'sha256-${scriptHash}'`)
  .replace('<link rel="stylesheet" href="style.css" />', () => `<style>${style}</style>`)
  .replace("callframe.wasm", `data:application/wasm;base64,${wasm.toString("base64")}`)
  .replace('<script src="main.js"></script>', () => `<script>${script}</script>`)
  .concat(`<!--\n${licences()}-->\n`);

const files = {
  "index.html": page,
  "main.js": script,
  "style.css": style,
  "callframe.wasm": wasm,
  "LICENSES.txt": licences(),
  "playground.html": single,
};
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
for (const [name, contents] of Object.entries(files)) writeFileSync(join("dist", name), contents);
console.log(`The playground is in ${process.cwd()}/dist`);
