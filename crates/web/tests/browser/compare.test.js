// The page that `callframe compare --html` writes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  assertTouchable,
  callframe,
  CONVENTIONS,
  heightInSight,
  inEveryColumn,
} from "./harness.js";
import { LAPTOP, MARKUP, pageTest, PHONE, press, PROJECTOR, sample } from "./harness.js";
import { scratch, serve, shows } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const served = `${await serve(scratch)}page.html`;
const onDisk = pathToFileURL(join(scratch, "page.html")).href;

/** @type {(name: string, body: (page: Page) => Promise<void>) => void} */
const check = (name, body) => pageTest(name, (url) => [served, onDisk].includes(url), body);

/**
 * Returns the comparison as the command line reports it.
 * @param {Page} page
 * @param {...string} args
 * @returns {Promise<{runs: {steps: number}[]}>}
 */
async function open(page, ...args) {
  const { stdout, stderr } = callframe("compare", ...args, "--json", "--html", "page.html");
  assert(stdout, stderr);
  await page.goto(served);
  return JSON.parse(stdout);
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} text
 * @param {...string} args
 */
function openText(page, name, text, ...args) {
  writeFileSync(join(scratch, name), text);
  return open(page, name, ...args);
}

check("opens from disk at the deepest call, with a column for each convention", async (page) => {
  await open(page, "factorial");
  await page.goto(onDisk);
  await shows(page, ".column h2", CONVENTIONS.join(" / "));
  await shows(page, ".innermost .title", inEveryColumn("fact(0)"));
  assert.equal(await page.locator('.line[aria-current="true"]').count(), CONVENTIONS.length);
  await shows(page, '[aria-label="ttk91"] .pointer', "FP / SP");
  await shows(page, '[aria-label="nandgame"] .pointer', "ARGS / SP LOCALS");
  await shows(page, '[aria-label="mips-o32"] .held .value', /^0 \/ line \d+/);
});

check("an arrow leads from a saved FP to the word at that address", async (page) => {
  await open(page, "factorial", "--convention", "ttk91");
  const saved = page.locator('.innermost .cell[data-role="saved-pointer"]');
  const address = await saved.locator(".value").textContent();
  const ends = [page.locator(`.word[title$="address ${address}"]`), saved];
  const [upper, lower] = await Promise.all(ends.map((it) => it.boundingBox()));
  const arrow = await page.locator(".link.innermost").boundingBox();
  assert(upper && lower && arrow);
  const isWithin = (/** @type {number} */ y, /** @type {typeof arrow} */ box) =>
    box.y <= y && y <= box.y + box.height + 4;
  assert(isWithin(arrow.y, upper) && isWithin(arrow.y + arrow.height, lower));
});

check("a role has one colour in every column, and a shape of its own", async (page) => {
  await open(page, "factorial");
  const marks = await page.locator(".legend li, .cell .label").evaluateAll((cells) =>
    cells.map((cell) => {
      const { backgroundColor, clipPath } = getComputedStyle(cell, "::before");
      const role = cell.closest("[data-role]")?.getAttribute("data-role");
      return { role, backgroundColor, clipPath, tag: cell.tagName };
    }),
  );
  const legend = marks.filter(({ tag }) => tag === "LI");
  assert.equal(new Set(legend.map((it) => it.clipPath)).size, 7);
  for (const key of legend) {
    const alike = marks.filter(({ role }) => role === key.role);
    assert(alike.every((it) => it.backgroundColor === key.backgroundColor));
  }
});

check("the columns move together, both ways, and output is taken back", async (page) => {
  const { runs } = await open(page, "factorial", "--input", "3");
  const before = await page.locator(".columns").innerText();
  await page.keyboard.press("ArrowRight");
  await shows(page, ".caption", inEveryColumn("fact(0) → 1"));
  await page.keyboard.press("End");
  await shows(page, "samp", inEveryColumn("6"));
  const ends = runs.map(({ steps }) => `step ${steps} of ${steps}`);
  await shows(page, ".steps", ends.join(" / "));
  await press(page, "Previous");
  await shows(page, ".position", "fact(3) → 6");
  await shows(page, "samp", inEveryColumn(""));
  await press(page, "fact(0) → 1");
  assert.equal(await page.locator(".columns").innerText(), before);
  await page.getByRole("slider").fill("2");
  await shows(page, ".innermost .title", inEveryColumn("fact(2)"));
});

check("one column steps alone, both ways, and rejoins the others", async (page) => {
  await open(page, "factorial");
  await page.keyboard.press("Home");
  for (const key of ["2", "Shift+ArrowRight", "Shift+ArrowRight"]) await page.keyboard.press(key);
  await shows(page, ".steps", /^step 0 of \S+ \/ step 2 of \S+ \/ step 0 /);
  await press(page, "Step ttk91 back");
  await shows(page, '[aria-label="ttk91"] .steps', /^step 1 of/);
  await shows(page, ".position", "The columns are apart");
  await press(page, "Rejoin");
  await shows(page, ".position, .steps", /^start( \/ step 0 of \S+)+$/);
  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("ArrowRight");
  await shows(page, ".innermost .title", inEveryColumn("fact(5)"));
});

check("a disagreement leads to where it starts", async (page) => {
  await open(page, "factorial", "--input", "8");
  await shows(page, "h1", /the runs disagree/);
  await press(page, "Go there");
  await shows(page, '[aria-label="nandgame"] .caption', "fact(8) → -25216");
});

check("runs that part at two places get one note, with the earlier place first", async (page) => {
  await open(page, "factorial", "--input", "13");
  const contrasts =
    /^First[^/]*nandgame: fact\(8\) → -25216\. Later[^/]*ttk91: faults in fact\(13\)/;
  await shows(page, '.notices li:has-text("First difference")', contrasts);
  assert.equal(await page.locator('.notices li:has-text("First difference")').count(), 1);
  await shows(page, '.notices li:has-text("16-bit")', /40320 does not fit.*-25216/);
});

check("a breach is told of above the columns", async (page) => {
  await openText(page, "a.s", "main: jal f\nli $v0, 10\nsyscall\nf: li $s0, 1\njr $ra");
  await shows(page, ".notices li", /mips-o32 has 1 finding/);
  await shows(page, ".reports pre", /preserved-register/);
});

check("on a laptop, all the usual columns fit beside the C", async (page) => {
  await page.setViewportSize(LAPTOP);
  await open(page, "factorial.c");
  assert(await page.locator(".c-source").isVisible());
  await shows(page, ".column:visible h2", CONVENTIONS.join(" / "));
  const unseen = await page.locator(".columns").evaluate((it) => it.scrollWidth - it.clientWidth);
  assert.equal(unseen, 0);
});

check("an endless loop is cut, and the page says where", async (page) => {
  writeFileSync(join(scratch, "loop.scope"), "again: goto again\n");
  await open(page, "loop.scope", "--max-steps", "100000");
  await shows(page, ".notices li", /cut: scope after step \d+ of 100000/);
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+ArrowLeft");
  await shows(page, ".caption", /^cut here/);
});

check("markup in a source, a heading, a report and output stays text", async (page) => {
  const printer = `.data\nt: .asciiz "${MARKUP}"\n.text\nmain: la $a0, t\nli $v0, 4\nsyscall\nli $v0, 10\nsyscall`;
  const name = "<img src=x onerror=alert(1)>.s";
  writeFileSync(join(scratch, name), printer);
  await open(page, name);
  await shows(page, ".assembly", new RegExp(MARKUP));
  await page.keyboard.press("End");
  await shows(page, "samp", MARKUP);
  assert.equal(await page.title(), `${name}: one run, with nothing to compare it to`);
  assert.equal(await page.locator("img").count(), 0);

  // The file's name now heads a column, and a report quotes the line.
  writeFileSync(join(scratch, "fault.s"), `main: lw $t0, 1($zero) # ${MARKUP}`);
  await open(page, name, "fault.s");
  await shows(page, ".column h2", `${name} / fault.s`);
  await shows(page, ".reports pre", new RegExp(MARKUP));
  assert.equal(await page.locator("img").count(), 0);
});

check("the theme follows the system until it is switched", async (page) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, "sum");
  const red = () =>
    page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)));
  assert((await red()) < 64);
  await press(page, "Light or dark");
  assert((await red()) > 192);
});

check("a program with no calls is stepped in all its columns", async (page) => {
  writeFileSync(join(scratch, "a.k91"), "load r1, =7\nout r1, =crt\nsvc sp, =halt");
  await openText(page, "a.scope", "put_stack 7\nprint\nend", "a.k91");
  await press(page, "Next");
  await shows(page, ".steps", "step 1 of 3 / step 1 of 3");
  await page.keyboard.press("ArrowRight");
  await shows(page, "samp", "7 / 7");
});

check("a run that is alone is not ticked as agreeing", async (page) => {
  await openText(page, "alone.s", "main: li $v0, 10\nsyscall");
  await shows(page, "h1.undecided", /one run/);
});

check("a call's title wraps at its bracket, not inside a number", async (page) => {
  await page.setViewportSize(LAPTOP);
  const text = "int traverse_list(long n) { return 0; } int main() { traverse_list(1234567); }";
  await openText(page, "wrap.c", text);
  const title = page.locator(".innermost .title .cell span", { hasText: "(1234567)" }).first();
  const lines = await title.evaluate((node) => {
    const range = new Range();
    range.selectNodeContents(node.lastChild ?? node);
    return range.getClientRects().length;
  });
  assert.equal(lines, 1);
});

check("a column that is alone has its code beside its frames", async (page) => {
  await page.setViewportSize(LAPTOP);
  await openText(page, "alone.s", `main:\n${"nop\n".repeat(40)}li $v0, 10\nsyscall`);
  for (const part of [".assembly", ".stack"]) {
    assert((await heightInSight(page.locator(part))) > 350, part);
  }
});

check("C is shown once and whole, and all columns step through it by statement", async (page) => {
  const lines = [
    "int twice(int n) {",
    "  int sum = n + n;",
    "  return sum;",
    "}",
    "int main(void) {",
    "  int x = twice(21);",
    "  return x - 42;",
    "}",
  ];
  await openText(page, "twice.c", lines.join("\n"));
  await shows(page, ".c-source code", lines.join(" / "));
  const current = '.c-source [aria-current="true"] .line-number';
  await page.locator(".c-source .line").nth(5).click();
  await press(page, "Move by statement");
  for (const line of ["2", "3"]) {
    await page.keyboard.press("ArrowRight");
    await shows(page, current, line);
    await shows(page, ".origin", inEveryColumn(lines[Number(line) - 1].trim()));
  }
  await shows(page, '.word[title^="local sum"] .value', inEveryColumn("42"));
  await press(page, "Move by call");
  await page.keyboard.press("ArrowRight");
  await shows(page, ".position", "twice(21) → 42");
});

check("the reader chooses the columns, and the last one stays", async (page) => {
  await open(page, "factorial");
  for (const name of CONVENTIONS) if (name !== "ttk91") await press(page, name);
  await press(page, "ttk91");
  await shows(page, ".column:visible h2", "ttk91");
  await page.keyboard.press("ArrowRight");
  await press(page, "scope");
  await shows(page, ".column:visible .caption", "fact(0) → 1 / fact(0) → 1");
});

for (const size of [PHONE, LAPTOP, PROJECTOR]) {
  check(`at ${size.width} pixels, many notices leave the frames their room`, async (page) => {
    await page.setViewportSize(size);
    await open(page, "factorial", "--input", "13");
    const stack = page.locator(".stack").first();
    assert((await heightInSight(stack)) > 0.4 * size.height);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);

    await page.locator(".notices summary").click();
    await page.locator(".notices li", { hasText: "First difference" }).waitFor();
    assert((await stack.evaluate((node) => node.clientHeight)) > 150);
    if (size === PHONE) await assertTouchable(page);
  });
}

check("long names, results and output can be read whole", async (page) => {
  await page.setViewportSize(LAPTOP);
  const name = "a_function_with_a_rather_long_name";
  const text = `#include <stdio.h>
    int ${name}(int the_first_of_its_arguments) { return the_first_of_its_arguments + 1; }
    int main(void) {
      for (int i = 0; i < 40; i++) printf("%d\\n", 10000 + i);
      ${name}(12345);
    }`;
  await openText(page, "long.c", text);
  for (const key of ["ArrowRight", "ArrowLeft"]) {
    await page.keyboard.press(key);
    const texts = page.locator("h1, .position, .caption, .cell, .label, .value, .column h2");
    const cut = await texts.evaluateAll((nodes) =>
      nodes.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent),
    );
    assert.deepEqual(cut, []);
  }
  await shows(page, ".position", `call ${name}(12345)`);
  const numbers = Array.from({ length: 40 }, (_, index) => 10000 + index);
  await shows(page, "samp", inEveryColumn(numbers.join("\n")));
});

check("many registers leave the frame in sight", async (page) => {
  await page.setViewportSize(LAPTOP);
  await openText(page, "regs.c", sample("regs.c"), "--at", "stats");
  const column = page.getByRole("region", { name: "mips-o32" });
  await column.scrollIntoViewIfNeeded();
  assert((await column.locator(".held .word").count()) >= 4);
  assert((await heightInSight(column.locator(".innermost"))) > 200);
  assert((await heightInSight(column.locator(".held"))) > 60);
});

check("a caller's variables are shown wherever they are kept", async (page) => {
  await open(page, "factorial.c", "--input", "3", "--convention", "mips-o32");
  await shows(page, '.elsewhere .cell:has-text("arg n") .value', "3 / 2 / 1");
});

check("a long array is one row, which opens on a click", async (page) => {
  await page.setViewportSize(LAPTOP);
  await openText(page, "bigarr.c", sample("bigarr.c"), "--at", "fill");
  await page.locator(".c-source .line", { hasText: "return *p" }).click();
  for (const name of CONVENTIONS) {
    const column = page.getByRole("region", { name, exact: true });
    await column.scrollIntoViewIfNeeded();
    const mid = column.locator('.word[title^="local mid = 8"]');
    assert((await heightInSight(mid)) > 15, name);
    const element = column.locator('.word[title*="other[39] = 139"]');
    assert.equal(await element.count(), 0);
    await column.getByRole("button", { name: /other/ }).click();
    await element.waitFor();
  }
});

check("the styles have nothing that Safari 16 would drop", async (page) => {
  await open(page, "sum");
  const rules = await page.evaluate(() =>
    [...document.styleSheets[0].cssRules].map((it) => it.cssText),
  );
  assert(rules.length > 100);
  assert.deepEqual(
    rules.filter((rule) => /light-dark\(|color-mix\(|&/.test(rule)),
    [],
  );
});
