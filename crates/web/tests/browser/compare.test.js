// The page that `callframe compare --html` writes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { callframe, MARKUP, pageTest, press, scratch, serve, shows } from "./harness.js";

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

const inAllFive = (/** @type {string} */ text) => Array(5).fill(text).join(" / ");

check("opens from disk at the deepest call, with a column for each convention", async (page) => {
  await open(page, "factorial");
  await page.goto(onDisk);
  await shows(page, ".column h2", "scope / ttk91 / nandgame / mips-stack / mips-o32");
  await shows(page, ".innermost .title", inAllFive("fact(0)"));
  assert.equal(await page.locator('.line[aria-current="true"]').count(), 5);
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
  const marks = await page.locator(".legend li, .cell[data-role]").evaluateAll((cells) =>
    cells.map((cell) => {
      const { backgroundColor, clipPath } = getComputedStyle(cell, "::before");
      return { role: cell.getAttribute("data-role"), backgroundColor, clipPath, tag: cell.tagName };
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
  await shows(page, ".caption", inAllFive("fact(0) → 1"));
  await page.keyboard.press("End");
  await shows(page, "samp", inAllFive("6"));
  const ends = runs.map(({ steps }) => `step ${steps} of ${steps}`);
  await shows(page, ".column footer", ends.join(" / "));
  await press(page, "Previous call or return");
  await shows(page, ".position", "fact(3) → 6");
  await shows(page, "samp", inAllFive(""));
  await press(page, "fact(0) → 1");
  assert.equal(await page.locator(".columns").innerText(), before);
  await page.getByRole("slider").fill("2");
  await shows(page, ".innermost .title", inAllFive("fact(2)"));
});

check("one column steps alone, both ways, and rejoins the others", async (page) => {
  await open(page, "factorial");
  await page.keyboard.press("Home");
  for (const key of ["2", "Shift+ArrowRight", "Shift+ArrowRight"]) await page.keyboard.press(key);
  await shows(page, ".column footer", /^step 0 of \S+ \/ step 2 of \S+ \/ step 0 /);
  await press(page, "Step ttk91 back");
  await shows(page, '[aria-label="ttk91"] footer', /^step 1 of/);
  await page.keyboard.press("ArrowRight");
  await shows(page, ".innermost .title", inAllFive("fact(5)"));
});

check("a disagreement leads to where it starts", async (page) => {
  await open(page, "factorial", "--input", "8");
  await shows(page, "h1", /the runs disagree/);
  await press(page, "Go there");
  await shows(page, '[aria-label="nandgame"] .caption', "fact(8) → -25216");
});

check("an endless loop is cut, and the page says where", async (page) => {
  writeFileSync(join(scratch, "loop.scope"), "again: goto again\n");
  await open(page, "loop.scope", "--max-steps", "100000");
  await shows(page, ".notice", /cut: scope after step \d+ of 100000/);
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+ArrowLeft");
  await shows(page, ".caption", /^cut here/);
});

check("markup in a source, a heading, a report and output stays text", async (page) => {
  const printer = `.data\nt: .asciiz "${MARKUP}"\n.text\nmain: la $a0, t\nli $v0, 4\nsyscall\nli $v0, 10\nsyscall`;
  const name = "<img src=x onerror=alert(1)>.s";
  writeFileSync(join(scratch, name), printer);
  await open(page, name);
  await shows(page, ".source", new RegExp(MARKUP));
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
