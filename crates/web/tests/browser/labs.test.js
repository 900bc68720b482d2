// Labs in the playground.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync, zipSync } from "fflate";
import {
  callframe,
  heightInSight,
  LAPTOP,
  MARKUP,
  PHONE,
  press,
  scratch,
  shows,
} from "./harness.js";
import { assertRunInSight, check, dist, download, paste, run, textFile } from "./playground.js";

/** @typedef {import("./harness.js").Page} Page */

const teachers = join(scratch, "teacher");
callframe("examples", "recursion", teachers, "--solution");
/** @param {string} name */
const teachersFile = (name) => readFileSync(join(teachers, name), "utf8");

/** The name of a hidden case, and the longest line that a solution has and its starter lacks. */
const SECRETS = [
  "a larger fact",
  teachersFile("solution.k91")
    .split("\n")
    .filter((line) => !teachersFile("starter.k91").includes(line))
    .reduce((a, b) => (a.length > b.length ? a : b)),
];

/** @param {string} text */
const secretsIn = (text) => SECRETS.filter((secret) => text.includes(secret));

/**
 * @param {Page} page
 * @param {string | RegExp} score
 */
async function checkCases(page, score) {
  await press(page, "Check");
  await shows(page, "#score", score);
}

/**
 * @param {Page} page
 * @param {string} machine
 */
async function beginRecursion(page, machine) {
  await press(page, "Programs");
  await press(page, "recursion");
  await press(page, machine);
  await shows(page, "#lab-name, #status", "Recursion / at the start");
}

check("an answer that is renamed is still the one for its machine", async (page) => {
  await beginRecursion(page, "MIPS o32");
  await shows(
    page,
    "#starters button",
    "Scope VM / TTK-91 / NandGame / MIPS stack / MIPS o32 / RISC-V",
  );
  await paste(page, teachersFile("solution.s"));
  await press(page, "Programs");
  assert.equal((await download(page, "Download this one")).name, "recursion-mips-o32.s");
  await page.getByRole("textbox", { name: "Name" }).fill("alice");
  await press(page, "New program");
  await beginRecursion(page, "MIPS o32");
  await shows(page, "#name", "alice");
  await checkCases(page, "6 of 6 cases pass");
});

check("a case that runs to its end says whether it passes", async (page) => {
  await beginRecursion(page, "MIPS o32");
  await shows(page, '#registers div:has(dt:text-is("$a0")) dd', "0");
  await page.selectOption("#case", "fact 5");
  await paste(page, "fact: li $v0, 1\njr $ra\nfib: jr $ra");
  await run(page);
  await shows(page, '#status[data-status="failed"]', /^the case fails: .*120/);
  await paste(page, teachersFile("solution.s"));
  await run(page);
  await shows(page, '#status[data-status="halted"]', "the case passes");
});

check("Compare and Convention run the chosen case, which outlives a reload", async (page) => {
  await beginRecursion(page, "MIPS stack");
  await paste(page, teachersFile("solution-stack.s"));
  await page.selectOption("#case", "fact 3");
  await page.reload();
  await shows(page, "#status", "at the start");
  await press(page, "Compare");
  await shows(page, "#compared .tree li", "fact(3) → 6 / fact(2) → 2 / fact(1) → 1 / fact(0) → 1");
  await press(page, "Convention");
  await shows(page, "#own-convention .column h2", "mips-stack / mine");
  await shows(page, "#own-convention .innermost .title", "fact(0) / fact(0)");
  await shows(page, "#own-convention h1", "the case “fact 3” passes under mips-stack, mine");
  await paste(page, 'name = "mine"\nextends = "mips-o32"', "Convention");
  await shows(page, "#own-convention h1", "the case “fact 3” fails under mips-o32, mine");
});

check("on a phone, stepping into a case shows its frames", async (page) => {
  await page.setViewportSize(PHONE);
  await beginRecursion(page, "TTK-91");
  await checkCases(page, /cases pass/);
  await press(page, "Step into fact 0");
  await assertRunInSight(page);

  await shows(page, "#status", "at the start");
  await run(page);
  await shows(page, "#status", /the case fails/);
  const controls = await page.locator("#controls").boundingBox();
  const status = await page.locator("#status").boundingBox();
  assert(controls && status && status.y > controls.y + controls.height - 1);
});

check("picking a machine shows the starter and Check, from any tab", async (page) => {
  await page.setViewportSize(PHONE);
  await press(page, "Compare");
  await beginRecursion(page, "TTK-91");
  assert((await heightInSight(page.locator("#editor"))) > 300);
  assert((await heightInSight(page.locator("#check"))) >= 40);
});

check("a finding and a failed case leave room for the code", async (page) => {
  await page.setViewportSize(LAPTOP);
  await beginRecursion(page, "MIPS o32");
  await paste(page, teachersFile("solution.s").replaceAll(/lw +\$ra.*/g, ""));
  await page.selectOption("#case", "fact 3");
  await run(page);
  await shows(page, "#messages", /return-address/);
  await checkCases(page, /cases pass/);
  const leastHeights = { "#editor": 200, "#messages": 100, "#results": 100, "#check": 25 };
  for (const [selector, least] of Object.entries(leastHeights)) {
    assert((await heightInSight(page.locator(selector))) > least, selector);
  }
});

check("the files of two labs are not mixed", async (page) => {
  const lab = readFileSync(join(teachers, "lab.toml"));
  const buffer = Buffer.from(zipSync({ "one/lab.toml": lab, "two/lab.toml": lab }));
  await page.setInputFiles("#file", { name: "labs.zip", mimeType: "application/zip", buffer });
  await shows(page, "#trouble", /`one\/lab.toml` and `two\/lab.toml` are both labs/);
});

check("the code that a lab gives is in sight while it runs", async (page) => {
  await press(page, "Programs");
  await press(page, "macros");
  await press(page, "NandGame");
  await shows(page, "#lab-name, #status", /CALL.* \/ at the start/);
  await press(page, "Step (F7)");
  await shows(page, "#stack .origin", /checks\.nand/);
  await page.locator('#stack .line[aria-current="true"]').waitFor();
});

check("no built-in handout sends a student to the command line", async (page) => {
  for (const lab of await page.locator("#labs button").allTextContents()) {
    await press(page, "Programs");
    await press(page, lab);
    await page.locator("#handout").waitFor();
    const text = await page.innerText("#instructions-text");
    assert.match(text, /The lab calls/);
    assert.doesNotMatch(text, /callframe|--\w|starter\.\w/);
    await press(page, "Close");
  }
});

check("a handout is formatted, and can run nothing and fetch nothing", async (page) => {
  const texts = {
    "lab.toml": 'name = "One"\n[[case]]\nname = "a"\ncall = "f"\nreturns = 1',
    "README.md": `Write \`f\`.\n\n| A |\n|---|\n| 1 |\n\n${MARKUP}\n\n[a](javascript:print()) [b](https://example.org/) ![c](https://example.org/c.png)`,
  };
  const files = Object.entries(texts).map(([name, text]) => {
    return textFile(name, text);
  });
  await page.setInputFiles("#file", files);
  await shows(page, "#instructions-text :is(code, th, td, a, img)", "f / A / 1 / b");
  await shows(page, "#instructions-text p >> nth=1", MARKUP);
});

check("a student picks a machine, steps into a failing case, and mends it", async (page) => {
  await press(page, "Programs");
  await press(page, "recursion");
  await shows(page, "#instructions-text", /Write two recursive functions/);
  await press(page, "TTK-91");
  await shows(page, "#editor .cm-content", /your code goes here/);
  await checkCases(page, /^[0-5] of 6 cases pass/);

  await page.locator("#results summary", { hasText: "fact 5" }).click();
  await shows(page, "#results", /expected: returns 120/);
  await press(page, "Step into fact 5");
  await shows(page, "#status", "at the start");
  await page.keyboard.press("F7");
  await shows(page, "#stack .innermost .title", "fact(5)");

  await paste(page, teachersFile("solution.k91"));
  await page.reload();
  await checkCases(page, "6 of 6 cases pass");
  await press(page, "Handout");
  await press(page, "NandGame");
  await shows(page, "#name", "Recursion, NandGame");
  await press(page, "Handout");
  await press(page, "TTK-91");
  await checkCases(page, "6 of 6 cases pass");
});

check("a teacher's files give a link and a zip, with no hidden case or solution", async (page) => {
  const paths = readdirSync(teachers).map((name) => join(teachers, name));
  await page.setInputFiles("#file", paths);
  await page.locator("#handout").waitFor();
  const zip = readFileSync((await download(page, "Download as a zip")).path);
  await press(page, "TTK-91");
  await press(page, "Share");
  await page.locator("#sharing").waitFor();
  const link = await page.inputValue("#lab-link");

  const zipped = Object.values(unzipSync(zip)).map((bytes) => strFromU8(bytes));
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  assert.deepEqual(secretsIn([...zipped, stored, await page.content()].join()), []);
  assert.deepEqual(secretsIn(paths.map((it) => readFileSync(it, "utf8")).join()), SECRETS);

  const file = { name: "lab.zip", mimeType: "application/zip", buffer: zip };
  for (const open of [() => page.goto(link), () => page.setInputFiles("#file", file)]) {
    await page.evaluate(() => [localStorage, sessionStorage].forEach((it) => it.clear()));
    await page.reload();
    await open();
    await press(page, "TTK-91");
    await paste(page, teachersFile("solution.k91"));
    await checkCases(page, "6 of 6 cases pass");
  }
});

check("a student's copy opens alone, with the lab's convention and given code", async (page) => {
  const texts = {
    "course.toml": 'name = "course"\nextends = "mips-o32"\nargument_registers = ["$t0"]',
    "twice.s": "twice: add $v0, $t0, $t0\njr $ra",
    "lab.toml": `name = "Twice"\nconventions = ["course.toml"]\ngiven = ["twice.s"]
      [[case]]\nname = "f 3"\ncall = "f"\nargs = [3]\nreturns = 8`,
  };
  for (const [name, text] of Object.entries(texts)) writeFileSync(join(scratch, name), text);
  const copy = callframe("test", "lab.toml", "--student-copy");
  assert.equal(copy.status, 0, copy.stderr);
  writeFileSync(join(scratch, "copy.toml"), copy.stdout);

  await page.setInputFiles("#file", join(scratch, "copy.toml"));
  await press(page, "MIPS");
  await shows(page, "#name, #status", "Twice, MIPS / write a program, or choose an example");
  await paste(page, "f: addi $t0, $t0, 1\nj twice");
  await checkCases(page, "1 of 1 cases pass");
  await run(page);
  await shows(page, "#status, #stack h2", "the case passes / course");
});

check("a lab that lacks one of its files says which", async (page) => {
  await page.setInputFiles("#file", join(teachers, "lab.toml"));
  await shows(page, "#trouble", /cannot read `solution.c`: it was not opened together/);
});

test("the playground's own files hold no hidden case or solution", () => {
  for (const name of ["main.js", "callframe.wasm"]) {
    assert.deepEqual(secretsIn(readFileSync(new URL(name, dist), "utf8")), [], name);
  }
});
