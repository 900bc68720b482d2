// The playground, as `npm run build` leaves it.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { callframe, MARKUP, pageTest, press, serve, shows } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const site = await serve(fileURLToPath(new URL("../../dist", import.meta.url)));

/** @type {(name: string, body: (page: Page) => Promise<void>) => void} */
const check = (name, body) =>
  pageTest(
    name,
    (url) => url.startsWith(site),
    async (page) => {
      await page.goto(site);
      await shows(page, "#status", "at the start");
      await body(page);
    },
  );

/**
 * @param {Page} page
 * @param {string} language
 * @param {string} text
 */
async function write(page, language, text) {
  await page.selectOption("#language", language);
  await page.fill("#input", "");
  await page.getByRole("textbox", { name: "Program" }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** @param {Page} page */
const run = (page) => page.keyboard.press("ControlOrMeta+Enter");

check("every built-in program gives the command line's output and steps", async (page) => {
  const names = [
    ...callframe("examples")
      .stdout.split("\n\n")[0]
      .matchAll(/^ {2}(\S+)/gm),
  ];
  assert(names.length > 0);
  for (const [, name] of names) {
    for (const version of [`${name}.c`, name]) {
      for (const expected of JSON.parse(callframe("compare", version, "--json").stdout).runs) {
        const isC = expected.file.endsWith(".c");
        if (isC && version === name) continue;
        await page.selectOption("#language", isC ? "c" : expected.convention.split("-")[0]);
        await page.selectOption("#example", name);
        if (await page.isVisible("#convention")) {
          await page.selectOption("#convention", expected.convention);
        }
        await shows(page, "#status, #stack h2", `at the start / ${expected.convention}`);
        await run(page);
        await shows(page, "#status", "the program has ended");
        const output = (await page.locator("#console .output").allTextContents()).join("");
        const steps = Number((await page.innerText("#steps")).replace(/\D/g, ""));
        assert.deepEqual(
          [expected.file, output, steps],
          [expected.file, expected.output, expected.steps],
        );
      }
    }
  }
});

check("steps go both ways, and take output back", async (page) => {
  await write(page, "scope", "put_stack 6\nput_stack 7\nmultiply\nprint\nend");
  for (let count = 0; count < 2; count++) await page.keyboard.press("F7");
  await shows(page, ".next-line, #stack .value", "multiply / 6 / 7");
  await run(page);
  await shows(page, "#console", "42\n");
  for (const line of ["end", "print"]) {
    await press(page, "Step backward (Shift+F7)");
    await shows(page, ".next-line", line);
  }
  await shows(page, "#stack .value, #console", "42 / ");
});

check("a breakpoint stops each call, in both directions, and follows an edit", async (page) => {
  await write(page, "c", "int f(int n) {\n  return n ? f(n - 1) : 0;\n}\nint main() { f(3); }");
  await page.locator(".cm-lineNumbers").getByText("2", { exact: true }).click();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.insertText("// a new first line\n");
  await shows(page, ".breakpoint", "3");
  for (const title of ["f(3)", "f(2)"]) {
    await run(page);
    await shows(page, "#status, .innermost .title", `at a breakpoint / ${title}`);
  }
  await page.keyboard.press("ControlOrMeta+Shift+Enter");
  await shows(page, ".innermost .title", "f(3)");
});

check("an error shows at its line, and goes when it is mended", async (page) => {
  await write(page, "scope", "put_stack 1\nprnt\nend");
  await shows(page, ".cm-lintRange-error", "prnt");
  await shows(page, "#messages", /program\.scope:2:1[^]*did you mean `print`/);
  await press(page, "Go to the line");
  await page.keyboard.insertText("print");
  await run(page);
  await shows(page, "#console", "1\n");
  await shows(page, "#messages, .cm-lintRange-error", "");
});

check("nesting past the compiler's limit is an error, not a crash", async (page) => {
  await write(page, "c", `int main() { return ${"(".repeat(20_000)}1${")".repeat(20_000)}; }`);
  await shows(page, "#status", "the program has errors");
});

check("a program waits for typed input", async (page) => {
  await write(page, "ttk91", "in r1, =kbd\nadd r1, r1\nout r1, =crt\nsvc sp, =halt");
  await run(page);
  await shows(page, "#status", /waiting for input/);
  await page.keyboard.type("21\n");
  await shows(page, "#console", "21\n42\n");
});

check("a finding stops the run and leads to its cause", async (page) => {
  await write(page, "mips", "main: jal f\nli $v0, 10\nsyscall\nf: li $s0, 1\njr $ra");
  await run(page);
  await shows(page, "#messages", /preserved-register/);
  await press(page, "Go to the cause");
  await shows(page, ".next-line", "f: li $s0, 1");
});

check("a watched variable stops the run when it changes", async (page) => {
  await write(page, "ttk91", "x dc 1\nload r1, =9\nstore r1, x\nnop\nsvc sp, =halt");
  await page.fill("#watched-name", "x");
  await press(page, "Watch");
  await run(page);
  await shows(page, "#status", "`x` changed from 1 to 9");
  await press(page, "Last write");
  await shows(page, ".next-line", "store r1, x");
});

check("an endless loop, even one that prints, can be paused and edited", async (page) => {
  await write(page, "scope", "again: put_stack 1\nprint\ngoto again");
  await run(page);
  await shows(page, "#steps", /\d,\d{3},\d{3}/);
  await press(page, "Pause (Ctrl+Enter)");
  await shows(page, "#status", "interrupted");
  await run(page);
  await shows(page, "#status", /running/);
  await write(page, "scope", "put_stack 2\nprint\nend");
  await run(page);
  await shows(page, "#console", "2\n");
});

check("work survives a reload, and a look at an example", async (page) => {
  await write(page, "nandgame", "# mine");
  await page.reload();
  await shows(page, ".cm-content", "# mine");
  assert.equal(await page.inputValue("#language"), "nandgame");
  await page.selectOption("#example", "gcd");
  await shows(page, ".cm-content", /gcd/);
  await page.selectOption("#example", { label: "your latest edit" });
  await shows(page, ".cm-content", "# mine");
});

check("a link carries the program and its input, and a broken one says so", async (page) => {
  await write(page, "scope", "read // ä𝄞\nprint\nend");
  await page.fill("#input", "77");
  await press(page, "Share");
  await page.getByRole("dialog").waitFor();
  const link = await page.inputValue("#link");
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(link);
  await shows(page, ".cm-line", "read // ä𝄞 / print / end");
  await run(page);
  await shows(page, "#console .output", "77\n");

  await page.goto(link.slice(0, -10));
  await shows(page, "#status", /this link cannot be read/);
});

check("C is compared under all five conventions", async (page) => {
  await press(page, "Compare");
  await shows(page, "h1", "factorial with input 5: all 5 runs agree");
  await page.keyboard.press("End");
  await shows(page, "#compared samp", "120 / 120 / 120 / 120 / 120");
});

check("markup in a source, a label, an error and output stays text", async (page) => {
  await write(
    page,
    "mips",
    `.data\nt: .asciiz "${MARKUP}"\n.text\nmain: la $a0, t\nli $v0, 4\nsyscall`,
  );
  await run(page);
  await shows(page, "#console", MARKUP);
  assert.equal(await page.locator("img[onerror]").count(), 0);

  await write(page, "scope", `${MARKUP}: end`);
  await shows(page, "#messages", new RegExp(`${MARKUP}: end`));
  assert.equal(await page.locator("img[onerror]").count(), 0);
});
