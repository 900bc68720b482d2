// What the tests of the playground have in common. They take it as `npm run build` leaves it.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { heightInSight, pageTest, press, serve, shows } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

export const dist = new URL("../../dist/", import.meta.url);
export const site = await serve(fileURLToPath(dist));

/** @param {string} url */
export const isOwn = (url) => url.startsWith(site) || url.startsWith("blob:");

/** @type {(name: string, body: (page: Page) => Promise<void>) => void} */
export const check = (name, body) =>
  pageTest(name, isOwn, async (page) => {
    await visit(page);
    await body(page);
  });

/** @param {Page} page */
export async function visit(page) {
  await page.goto(site);
  await page.locator("#language").waitFor();
  await shows(page, "#status", "at the start");
}

/**
 * Starts a new program.
 * @param {Page} page
 * @param {string} language
 * @param {string} text
 */
export async function write(page, language, text) {
  await press(page, "Programs");
  await press(page, "New program");
  await page.selectOption("#language", language);
  if (text) await paste(page, text);
}

/**
 * Replaces all that an editor holds.
 * @param {Page} page
 * @param {string} text
 */
export async function paste(page, text, name = "Program") {
  await page.getByRole("textbox", { name, exact: true }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/**
 * A file to open.
 * @param {string} name
 * @param {string} text
 */
export function textFile(name, text) {
  return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
}

/** @param {Page} page */
export const run = (page) => page.keyboard.press("ControlOrMeta+Enter");

/**
 * Runs the program to its end, and returns what it printed.
 * @param {Page} page
 */
export async function output(page) {
  await shows(page, "#status", "at the start");
  await run(page);
  await shows(page, "#status", "the program has ended");
  return (await page.locator("#console .output").allTextContents()).join("");
}

/**
 * Fails unless the status, the frames and the console can be seen without scrolling.
 * @param {Page} page
 */
export async function assertRunInSight(page) {
  const leastHeights = { "#status": 20, "#stack .stack": 180, "#console": 50, "#typed": 20 };
  for (const [selector, least] of Object.entries(leastHeights)) {
    assert((await heightInSight(page.locator(selector))) > least, selector);
  }
}

/**
 * Returns the name and the path of what is downloaded.
 * @param {Page} page
 * @param {string} button
 */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return { name: file.suggestedFilename(), path: await file.path() };
}
