// The playground keeps the user's work, and loads wherever it is put.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inEveryColumn, pageTest, press, scratch, shows } from "./harness.js";
import { check, dist, download, isOwn, output, paste, run, textFile } from "./playground.js";
import { site, visit, write } from "./playground.js";

/** @typedef {import("./harness.js").Page} Page */

/** @param {number} number */
const printer = (number) => `put_stack ${number}\nprint\nend`;

/**
 * @param {Page} page
 * @param {string} name
 */
async function openProgram(page, name) {
  await press(page, "Programs");
  await press(page, `Open ${name}`);
}

/**
 * @param {Page} page
 * @param {string} text
 */
async function typeAtEnd(page, text) {
  await page.getByRole("textbox", { name: "Program" }).click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(text);
}

/** @param {Page} page */
async function share(page) {
  await press(page, "Share");
  await page.getByRole("dialog").waitFor();
  const link = await page.inputValue("#link");
  await press(page, "Close");
  return link;
}

check("a program is still there after an example and a link are edited", async (page) => {
  const link = await share(page);
  await write(page, "scope", "read\nprint\nend");
  await page.fill("#input", "7");
  await page.locator(".cm-lineNumbers").getByText("2", { exact: true }).click();
  await page.selectOption("#example", "gcd");
  await shows(page, "#name", "gcd");
  await typeAtEnd(page, " ");
  await page.goto(link);
  await shows(page, "#name", "factorial");
  await typeAtEnd(page, " ");
  await page.reload();
  await shows(page, "#name", "factorial");

  await openProgram(page, "untitled");
  await shows(page, ".breakpoint, #editor .cm-line", "2 / read / print / end");
  const settings = [await page.inputValue("#language"), await page.inputValue("#input")];
  assert.deepEqual(settings, ["scope", "7"]);
  await openProgram(page, "gcd");
  await shows(page, "#editor .cm-content", /gcd/);
});

check("two tabs never write over each other's work", async (page) => {
  await write(page, "scope", printer(1));
  const second = await page.context().newPage();
  await visit(second);
  await paste(second, printer(2));
  await shows(page, "#name", "untitled 2");
  await shows(page, "#trouble-text", /changed in another tab/);
  await typeAtEnd(page, " ");
  for (const [index, tab] of [page, second].entries()) {
    await tab.reload();
    assert.equal(await output(tab), `${index + 1}\n`);
  }
});

check("a name, input and breakpoints that one tab sets are not undone by another", async (page) => {
  await write(page, "scope", "read\nprint\nend");
  const second = await page.context().newPage();
  await visit(second);
  await page.fill("#input", "7");
  await page.locator(".cm-lineNumbers").getByText("2", { exact: true }).click();
  await press(page, "Programs");
  await page.getByRole("textbox", { name: "Name" }).fill("homework");
  await press(page, "Close");
  await shows(second, "#name, .breakpoint", "homework / 2");

  await second.locator(".cm-lineNumbers").getByText("3", { exact: true }).click();
  await second.close();
  await page.reload();
  await shows(page, "#name, .breakpoint", "homework / 2 / 3");
  assert.equal(await page.inputValue("#input"), "7");
  await press(page, "Programs");
  assert.equal(await page.locator("#programs li").count(), 1);
});

check("a program that another tab deletes says so, and can be kept", async (page) => {
  await write(page, "scope", printer(1));
  const second = await page.context().newPage();
  await visit(second);
  await press(second, "Programs");
  second.once("dialog", (question) => question.accept());
  await press(second, "Delete untitled");
  await shows(page, "#trouble-text", /“untitled” was deleted in another tab/);
  await page.reload();
  await typeAtEnd(page, " ");
  await press(second, "Open untitled");
  assert.equal(await output(second), "1\n");
});

check("an edited convention outlives a template and another file", async (page) => {
  const named = (/** @type {string} */ name) => `name = "${name}"\nextends = "mips-o32"`;
  const columns = "#own-convention .column h2";
  await press(page, "Convention");
  await paste(page, named("first"), "Convention");
  for (const template of ["riscv", "mips-stack"]) await page.selectOption("#template", template);
  await shows(page, columns, "mips-stack / mine");
  await shows(page, "#trouble-text", /kept with “factorial”/);

  await paste(page, named("second"), "Convention");
  await press(page, "Step");
  const file = textFile("a.toml", named("third"));
  await page.setInputFiles("#file", file);
  await shows(page, columns, "mips-o32 / third");

  await page.reload();
  await press(page, "Convention");
  for (const [program, convention] of [
    ["factorial", "first"],
    ["factorial 2", "second"],
  ]) {
    await openProgram(page, program);
    await shows(page, columns, `mips-o32 / ${convention}`);
  }
  assert.equal(await page.locator("#programs li").count(), 3);
});

check("compiled code leads back to its C after a reload and an edit", async (page) => {
  await write(page, "c", "int main(void) { return 0; }");
  await page.selectOption("#language", "mips");
  await shows(page, "#name", "untitled, compiled");
  await page.reload();
  await typeAtEnd(page, " ");
  await page.selectOption("#language", "c");
  await shows(page, "#name, #editor .cm-line", "untitled / int main(void) { return 0; }");
  await openProgram(page, "untitled, compiled");
  await shows(page, "#status", "at the start");
  assert.equal(await page.inputValue("#language"), "mips");
});

check("undo goes back neither past a reload nor into another program", async (page) => {
  await write(page, "scope", printer(1));
  await page.reload();
  await typeAtEnd(page, "");
  await page.keyboard.press("ControlOrMeta+z");
  await write(page, "scope", printer(2));
  await openProgram(page, "untitled");
  await typeAtEnd(page, "x");
  for (let count = 0; count < 3; count++) await page.keyboard.press("ControlOrMeta+z");
  await page.reload();
  assert.equal(await output(page), "1\n");
});

check("programs are renamed, downloaded, opened from files and deleted", async (page) => {
  await write(page, "scope", printer(1));
  await press(page, "Programs");
  await page.getByRole("textbox", { name: "Name" }).fill("one");
  const { name, path } = await download(page, "Download this one");
  assert.deepEqual([name, readFileSync(path, "utf8")], ["one.scope", printer(1)]);

  const text = "\ufeff; ä\r\nload r1, =2\r\nout r1, =crt\r\nsvc sp, =halt\r\n";
  const file = { name: "two.k91", mimeType: "text/plain", buffer: Buffer.from(text, "utf16le") };
  await page.setInputFiles("#file", file);
  await shows(page, "#editor .cm-line >> nth=0", "; ä");
  assert.equal(await output(page), "2\n");

  await press(page, "Programs");
  page.once("dialog", (question) => question.accept());
  await press(page, "Delete one");
  await page.reload();
  await press(page, "Programs");
  assert.equal(await page.getByRole("textbox", { name: "Name" }).inputValue(), "two.k91");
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
  await shows(page, "#editor .cm-line", "read // ä𝄞 / print / end");
  await run(page);
  await shows(page, "#console .output", "77\n");

  await page.goto(link.slice(0, -10));
  await shows(page, "#trouble", /This link cannot be read/);
});

/** Both were written by version 0.1. */
const RELEASED_LINK =
  "#eJxtzkEKwjAQheGrhGeXEVpQKD1LNmMMZTCZFJIWi7jzGrryJl7II0igFEGX88-3eBdkd87osFGv5_t-exgJxNIpz6qaaq32RtKcLHlvJMTJqYpqXV5G_pE0Hhbxw5ovtrZ6jdDwJP1IvUOHwEOCho0yOckcZWnblMmeoHFk8s6W5WngAA2WYSznrlVNi-sHJ9BHUA";
const RELEASED_STORAGE = {
  "callframe.current":
    '{"text":"read\\nread\\nadd\\nprint\\nend","language":"scope","convention":"scope","dialect":"","input":"3 4"}',
  "callframe.edited":
    '{"text":"load r1, =9\\nout r1, =crt\\nsvc sp, =halt","language":"ttk91","convention":"ttk91","dialect":"lecture","input":""}',
};

check("a link of the released version opens whole", async (page) => {
  await page.goto(site + RELEASED_LINK);
  await shows(page, "#editor .cm-line >> nth=0", "# ä𝄞");
  assert.equal(await output(page), "30");
  const values = ["#language", "#convention", "#dialect", "#input"].map((it) =>
    page.inputValue(it),
  );
  assert.deepEqual(await Promise.all(values), ["mips", "mips-stack", "spim", "48\n18"]);
});

check("work that the released version stored opens whole, and once", async (page) => {
  await page.evaluate((stored) => {
    [localStorage, sessionStorage].forEach((storage) => storage.clear());
    Object.assign(localStorage, stored);
  }, RELEASED_STORAGE);
  for (let count = 0; count < 2; count++) {
    await page.reload();
    assert.equal(await output(page), "7\n");
  }
  await openProgram(page, "your latest edit");
  assert.equal(await page.locator("#programs li").count(), 2);
  assert.equal(await output(page), "9\n");
  assert.equal(await page.inputValue("#dialect"), "lecture");
});

check("a browser that keeps nothing says so, and the page holds the work", async (page) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("no room");
    };
  });
  await write(page, "scope", printer(1));
  await page.selectOption("#example", "gcd");
  await shows(page, "#name", "gcd");
  await page.getByText("This browser is not keeping your work").waitFor();
  await openProgram(page, "untitled");
  await shows(page, "#programs .quiet", "Scope VM, not saved");
  assert.equal(await output(page), "1\n");
});

check("a program that another is pasted over is kept, but not one that is mended", async (page) => {
  const counter = (/** @type {number[]} */ numbers) =>
    `${numbers.map((number) => `put_stack ${number}\nprint\n`).join("")}end`;
  await write(page, "scope", counter([1, 2, 3, 4, 5, 0]));
  await paste(page, counter([1, 2, 3, 4, 5, 6]));
  await paste(page, printer(9));
  await page.reload();
  assert.equal(await output(page), "9\n");
  await openProgram(page, "untitled, earlier");
  assert.equal(await page.locator("#programs li").count(), 2);
  assert.equal(await output(page), "1\n2\n3\n4\n5\n6\n");
});

check("a new visit opens the latest edit, not the copy in an idle tab", async (page) => {
  await write(page, "scope", printer(1));
  const second = await page.context().newPage();
  await visit(second);
  await paste(second, printer(2));
  await shows(page, "#name", "untitled 2");
  const third = await page.context().newPage();
  await visit(third);
  assert.equal(await output(third), "2\n");
});

check("undo in a convention does not go back into another program", async (page) => {
  await press(page, "Convention");
  await paste(page, 'name = "first"\nextends = "mips-o32"', "Convention");
  await press(page, "Step");
  await page.selectOption("#example", "gcd");
  await shows(page, "#name", "gcd");
  await press(page, "Convention");
  await page.getByRole("textbox", { name: "Convention" }).click();
  await page.keyboard.press("ControlOrMeta+z");
  await shows(page, "#convention-editor .cm-line >> nth=0", 'name = "first"');
});

check("a file with a mistake opens as the machine that it is for", async (page) => {
  const text = "main: # Adds\nli $a0, 1\naddi $a0, $a0\nli $v0, 1\nsyscall";
  const file = textFile("hw1.asm", text);
  await page.setInputFiles("#file", file);
  await shows(page, "#name, #status", "hw1.asm / the program has errors");
  assert.equal(await page.inputValue("#language"), "mips");
});

pageTest("a failed load is tried again, and what is typed meanwhile stays", isOwn, async (page) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ body: "a captive portal" }));
  await page.goto(site);
  await shows(page, "#trouble", /could not be loaded/);
  await paste(page, '#include <stdio.h>\nint main(void) { printf("%d\\n", 6); }');
  await page.unroute("**/*.wasm");
  await page.locator("#language").waitFor();
  assert.equal(await output(page), "6\n");
  assert(await page.locator("#trouble").isHidden());
});

const onDisk = pathToFileURL(join(scratch, "alone.html"));
const needsNothing = (/** @type {string} */ url) =>
  url === onDisk.href || /^(blob|data):/.test(url);

pageTest("the playground in one file works from disk", needsNothing, async (page) => {
  copyFileSync(new URL("playground.html", dist), onDisk);
  await page.goto(onDisk.href);
  await shows(page, "#name", "factorial");
  assert.equal(await output(page), "120\n");
  await press(page, "Compare");
  await shows(page, "#compared .innermost .title", inEveryColumn("fact(0)"));
});
