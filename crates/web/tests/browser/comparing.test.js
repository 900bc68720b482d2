// The playground's comparisons: under all the conventions, and under the user's own.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { callframe, CONVENTIONS, inEveryColumn, press, scratch, shows } from "./harness.js";
import { assertTouchable, heightInSight, PHONE } from "./harness.js";
import { check, output, paste, run, textFile, write } from "./playground.js";

/** @param {string} body */
const inMain = (body) => `#include <stdio.h>\nint main(void) { ${body} }`;

check("C is compared under all the usual conventions", async (page) => {
  await press(page, "Compare");
  await shows(page, "h1", `factorial with input 5: all ${CONVENTIONS.length} runs agree`);
  await page.keyboard.press("End");
  await shows(page, "#compared samp", inEveryColumn("120"));
});

check("a run that only reaches the step limit does not disagree", async (page) => {
  // NandGame takes many steps for each product.
  const loops = "for (int i = 0; i < 400; i++) for (int j = 0; j < 200; j++) n = j * 101;";
  await write(page, "c", inMain(`int n; ${loops} printf("%d\\n", n);`));
  await press(page, "Compare");
  await shows(page, "h1", /nandgame.*limit/);
  assert.doesNotMatch(await page.innerText("#compared"), /disagree|--max-steps/);
});

check("a machine that cannot hold the program sits out, with a reason", async (page) => {
  await write(page, "c", inMain('double half = 0.5; printf("%.2f\\n", half * 3);'));
  await press(page, "Compare");
  await shows(page, ".notices li", /nandgame sits out: |The same goes for.*nandgame/);
  await page.keyboard.press("End");
  await shows(page, "#compared samp", "1.50 / 1.50 / 1.50");
});

check("a program with no main is not said to agree", async (page) => {
  await write(page, "c", "int f(void) { return 1; }");
  await press(page, "Compare");
  await shows(page, "#compared", /no `main`/);
  assert.doesNotMatch(await page.innerText("#compared"), /agree/);
});

check("a program that only lacks its input is not said to fault", async (page) => {
  await write(page, "c", inMain('int n; scanf("%d", &n);'));
  await press(page, "Compare");
  await shows(page, "h1:not(.disagree)", "program.c needs more input; add it in the Input box");
});

check("Compare takes what was typed in the console, and leaves the run alone", async (page) => {
  const text = 'int a, b; scanf("%d", &a); scanf("%d", &b); printf("%d\\n", a - b);';
  await write(page, "c", inMain(text));
  await page.fill("#input", "50");
  await run(page);
  await shows(page, "#status", /waiting for input/);
  await page.keyboard.type("8\n");
  await shows(page, "#console", "50\n8\n42\n");
  await press(page, "Compare");
  await shows(page, "h1", /with input 50 8: all/);
  await press(page, "Step");
  await shows(page, "#status, #console", "the program has ended / 50\n8\n42\n");
});

check("a comparison is cancelled by its button, and by the next key", async (page) => {
  const text = 'int n; scanf("%d", &n); while (n < 100) {} printf("%d\\n", n);';
  await write(page, "c", inMain(text));
  await page.fill("#input", "1");
  await press(page, "Compare");
  await press(page, "Cancel");
  await shows(page, "#compared .progress", /Cancelled/);
  // The one that is left runs the Step tab.
  while (page.workers().length > 1) await setTimeout(20);

  await press(page, "Compare again");
  await page.evaluate(() => {
    const note = () => (document.title += document.querySelector("h1")?.textContent ?? "");
    new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
  });
  await page.fill("#input", "12");
  await page.keyboard.type("3");
  await shows(page, "h1", /with input 123: all/);
  assert.doesNotMatch(await page.title(), /limit/);
});

check("an edited convention changes the code, the frames and the costs", async (page) => {
  await press(page, "Convention");
  await shows(page, "#own-convention .column h2", "mips-o32 / mine");
  assert.equal(await page.locator(".differs").count(), 0);

  const text = 'name = "stacked"\nextends = "mips-o32"\nargument_registers = []';
  await paste(page, text, "Convention");
  await shows(page, "#own-convention .column h2", "mips-o32 / stacked");
  await shows(page, '[aria-label="stacked"] .innermost .word[title^="argument 1"] .value', "0");
  await page.locator('[aria-label="stacked"] .line.differs').first().waitFor();

  writeFileSync(join(scratch, "stacked.toml"), text);
  const runs = ["mips-o32", "stacked.toml"].flatMap((convention) => {
    const { stdout } = callframe("compare", "factorial.c", "--convention", convention, "--json");
    return JSON.parse(stdout).runs;
  });
  const steps = '#convention-costs tr:has(th:text-is("steps")) td';
  await shows(page, steps, `${runs[0].steps} / ${runs[1].steps}`);

  await page.reload();
  await page.selectOption("#convention", { label: "your own" });
  await shows(page, "#stack h2", "stacked");
  assert.equal(await output(page), "120\n");
});

check("on a phone, the Convention tab shows the frames before the file", async (page) => {
  await page.setViewportSize(PHONE);
  await page.reload();
  await press(page, "Convention");
  await shows(page, "#own-convention .column h2", "mips-o32 / mine");
  assert((await heightInSight(page.locator("#own-convention .stack").first())) > 150);
  await assertTouchable(page);
  await press(page, "Edit");
  await paste(page, 'name = "other"\nextends = "mips-o32"', "Convention");
  await shows(page, "#own-convention .column h2", "mips-o32 / other");
});

check("the Convention tab starts from the one that an opened file follows", async (page) => {
  const path = "../../../../programs/factorial/mips-stack.s";
  const text = readFileSync(new URL(path, import.meta.url), "utf8");
  await press(page, "Convention");
  await shows(page, "#own-convention .column h2", "mips-o32 / mine");
  await page.setInputFiles("#file", textFile("lecture.s", text));
  await shows(page, "#own-convention .column h2", "mips-stack / mine");
});

check("a mistake in a convention is shown at its place", async (page) => {
  await press(page, "Convention");
  await paste(page, 'name = "x"\nextends = "mips-o32"\npreserve = []', "Convention");
  await shows(page, "#convention-editor .cm-lintRange-error", "preserve");
  await shows(page, "#convention-errors", /preserved/);
});
