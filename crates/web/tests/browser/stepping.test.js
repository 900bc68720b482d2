// Editing and running in the playground.

import assert from "node:assert/strict";
import { assertTouchable, callframe, LAPTOP, MARKUP, PHONE } from "./harness.js";
import { heightInSight, press, PROJECTOR, sample, shows } from "./harness.js";
import { assertRunInSight, check, output, paste, run, textFile, write } from "./playground.js";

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
        await write(page, isC ? "c" : expected.convention.split("-")[0], "");
        await page.selectOption("#example", name);
        await shows(page, "#name", new RegExp(name));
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
  await shows(page, "#status", "paused");
  await run(page);
  await shows(page, "#status", /running/);
  await write(page, "scope", "put_stack 2\nprint\nend");
  await run(page);
  await shows(page, "#console", "2\n");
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

check("Pause stops where the program has got to, and takes no output back", async (page) => {
  const text = `#include <stdio.h>
    int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    int main(void) {
      printf("%d\\n", fib(23));
      for (;;) {}
    }`;
  await write(page, "c", text);
  await run(page);
  await shows(page, "#console", "28657\n");
  await press(page, "Pause (Ctrl+Enter)");
  await shows(page, "#status, #console", "paused / 28657\n");
  await shows(page, ".next-line", /for \(;;\)/);
});

check("a run too long to keep the checker in reach does not wait for it", async (page) => {
  const text = "main: li $t0, 100000000\nl: addiu $t0, $t0, -1\nbgtz $t0, l\nli $v0, 10\nsyscall";
  await write(page, "mips", text);
  await page.evaluate(() => {
    const status = /** @type {HTMLElement} */ (document.getElementById("status"));
    const note = () => (document.title += `${status.textContent}|`);
    new MutationObserver(note).observe(status, { childList: true });
  });
  await run(page);
  // Of its 200 million steps, a scout that kept in reach would end with 75% checked.
  await shows(page, "title", /^(?:(?!has ended).)*has ended; checking the convention: [1-5]?\d%/);
});

const ECHO = `.data\nline: .space 40\n.text
main: la $a0, line\nli $a1, 40\nli $v0, 8\nsyscall\nli $v0, 4\nsyscall\nli $v0, 10\nsyscall`;

check("a line of input may have several words", async (page) => {
  await write(page, "mips", ECHO);
  await page.fill("#input", "two words\nmore");
  assert.equal(await output(page), "two words\n");
});

check("a program that is pasted over an example leaves its input and convention", async (page) => {
  await page.selectOption("#language", "mips");
  await shows(page, "#stack h2", "mips-o32");
  assert.equal(await page.inputValue("#input"), "5");
  await paste(page, ECHO);
  await run(page);
  await shows(page, "#status", /waiting for input/);
  assert.equal(await page.inputValue("#convention"), "");
});

check("assembly that is pasted as C is recognised", async (page) => {
  await paste(page, "load r1, =7\nout r1, =crt\nsvc sp, =halt");
  await press(page, "This looks like TTK-91 code. Switch to it");
  assert.equal(await output(page), "7\n");
});

check("a pasted program is recognised in spite of a mistake", async (page) => {
  await paste(page, "load r1, =7\nout r1, =crtt\nsvc sp, =halt");
  await press(page, "This looks like TTK-91 code. Switch to it");
  await shows(page, "#editor .cm-lintRange-error", "crtt");
  assert(await page.locator("#suggestion").isHidden());
  await paste(page, "int main(void) {\n  return 0\n}");
  await press(page, "This looks like C code. Switch to it");
  await shows(page, "#messages", /a `;` is missing/);
});

check("an endless loop in C is no halt on NandGame", async (page) => {
  await write(page, "c", "int main(void) { for (;;); }");
  await page.selectOption("#convention", "nandgame");
  await shows(page, "#status, #stack h2", "at the start / nandgame");
  await run(page);
  await shows(page, "#steps", /\d,\d{3}/);
  await shows(page, "#status", /^running/);
});

check("choosing a machine for C shows the compiled code, and C comes back", async (page) => {
  await page.selectOption("#example", "fibonacci");
  const inC = await output(page);
  for (const language of ["ttk91", "mips"]) {
    await page.selectOption("#language", language);
    await shows(page, "#status, #stack h2", new RegExp(`^at the start / ${language}`));
    assert.equal(await output(page), inC);
  }
  await page.selectOption("#language", "c");
  await shows(page, "#editor .cm-content", /int fib/);
});

check("the compiled code is that of the convention that C was stepped under", async (page) => {
  await write(page, "c", "int f(int n) { return n; }\nint main(void) { return f(0); }");
  await page.selectOption("#convention", "mips-stack");
  await page.selectOption("#language", "mips");
  await shows(page, "#name, #stack h2", "untitled, compiled / mips-stack");
  await shows(page, "#editor .cm-line >> nth=0", /Compiled for mips-stack/);
  assert(await page.locator("#stack .assembly").isHidden());
});

check("going through the examples by key keeps the language", async (page) => {
  await page.selectOption("#language", "ttk91");
  await shows(page, "#stack h2", "ttk91");
  await page.focus("#example");
  for (const name of ["fibonacci, compiled", "gcd"]) {
    await page.keyboard.press("ArrowDown");
    await shows(page, "#name, #status", `${name} / at the start`);
    assert.equal(await page.inputValue("#language"), "ttk91");
  }
});

check("each run has its own random numbers, and the real time", async (page) => {
  const print = "li $v0, 36\nsyscall\njr $ra";
  await write(page, "mips", `main: li $a0, 0\nli $v0, 41\nsyscall\n${print}`);
  const first = await output(page);
  await press(page, "Restart");
  assert.notEqual(await output(page), first);

  await write(page, "mips", `main: li $v0, 30\nsyscall\n${print}`);
  const before = Date.now();
  const lowWord = Number(await output(page));
  assert((lowWord - before) >>> 0 <= Date.now() - before);
});

check("help names the page's controls, and no flags", async (page) => {
  await write(page, "mips", "main: li $t0, 010\nli $v0, 5\nsyscall");
  await shows(page, "#messages", /the dialect `mars`/);
  await paste(page, "main: li $v0, 5\nsyscall");
  await run(page);
  await shows(page, "#status", /waiting/);
  await press(page, "End");
  await shows(page, "#messages", /^(?![^]*`--)[^]*the Input box/);
  await write(page, "c", '#include "util.h"');
  await shows(page, "#messages", /help: a program is one text here/);
});

check("Restart and an edit keep the watches", async (page) => {
  await write(page, "ttk91", "x dc 1\nload r1, =9\nstore r1, x\nsvc sp, =halt");
  await page.fill("#watched-name", "x");
  await press(page, "Watch");
  await run(page);
  await shows(page, "#watches dd", "9");
  await press(page, "Restart");
  await shows(page, "#watches dd", "1");
  await paste(page, "x dc 4\nsvc sp, =halt");
  await shows(page, "#watches dd", "4");
});

check("a watch on a local outlives Restart, and stops the next run", async (page) => {
  const lines = ["int f(int n) {", "int t = n;", "t = t + 9;", "return t;", "}"];
  await write(page, "c", [...lines, "int main(void) { return f(1) - 10; }"].join("\n"));
  await page.selectOption("#convention", "ttk91");
  const stop = page.locator(".cm-lineNumbers").getByText("4", { exact: true });
  await stop.click();
  await run(page);
  await shows(page, "#status", "at a breakpoint");
  await page.fill("#watched-name", "t");
  await press(page, "Watch");
  await shows(page, "#watches dd", "10");

  await press(page, "Restart");
  await shows(page, "#watches :is(dt, dd), .breakpoint", "4 / t / not in scope");
  await run(page);
  await shows(page, "#status", /^`t` changed from \S+ to 1$/);
  await run(page);
  await shows(page, "#status, .breakpoint", "4 / `t` changed from 1 to 10");
});

check("on a phone, a prompt comes into sight from the editor", async (page) => {
  await write(page, "ttk91", "nop\nin r1, =kbd\nsvc sp, =halt");
  await page.setViewportSize(PHONE);
  await page.locator("#inspector").scrollIntoViewIfNeeded();
  for (let count = 0; count < 2; count++) await press(page, "Step (F7)");
  await shows(page, "#status", /waiting for input/);
  await assertRunInSight(page);
});

check("on a phone, one press leads from the status to the errors", async (page) => {
  await page.setViewportSize(PHONE);
  await page.setInputFiles("#file", textFile("typo.c", "int main(void) { return 0 }"));
  await shows(page, "#status", "the program has errors");
  await shows(page, "#stack", "");
  await press(page, "Editor");
  assert((await heightInSight(page.locator("#editor"))) > 300);
  assert((await heightInSight(page.locator("#messages"))) > 60);
});

check(
  "C with a mistake is not fed to an assembler, but assembly with mistakes is",
  async (page) => {
    await write(page, "c", "int main(void) {\n  return 0\n}");
    await page.selectOption("#language", "mips");
    await shows(page, "#trouble", /`;` is missing/);
    assert.equal(await page.inputValue("#language"), "c");
    assert(await page.locator("#suggestion").isHidden());

    await paste(page, "main: lii $v0");
    await page.selectOption("#language", "mips");
    await shows(page, "#messages", /unknown instruction `lii`/);
  },
);

check("data is shown by its type", async (page) => {
  await write(page, "mips", sample("small_data.s"));
  await shows(page, "#data dd", '"Hi" / "there" / 7 / 9 / 300 / 1.5');
});

for (const size of [PHONE, LAPTOP, PROJECTOR]) {
  check(`at ${size.width} pixels, the frames and a waiting console are in sight`, async (page) => {
    await write(page, "ttk91", "in r1, =kbd\nsvc sp, =halt");
    await page.setViewportSize(size);
    await page.evaluate(() => scrollTo(0, 0));
    await press(page, "Run (Ctrl+Enter)");
    await shows(page, "#status", /waiting for input/);
    await assertRunInSight(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
    if (size !== PHONE) return;
    await press(page, "Settings");
    await assertTouchable(page);
  });
}
