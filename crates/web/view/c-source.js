// The C that all the columns were compiled from, whole, with the statement that they stand at.

import { element } from "./dom.js";
import { C_TOKENS, tintedLine } from "./tokens.js";

/** @import { Heading, TextFile } from "../types.js" */

/**
 * The C file of these columns, if they all have the same one.
 * @param {Heading[]} headings
 */
export function sharedCFile(headings) {
  const files = headings.map(({ files, cFile }) => (cFile === null ? undefined : files[cFile]));
  return files.every((file) => file?.text === files[0]?.text) ? files[0] : undefined;
}

/**
 * @param {TextFile} file
 * @param {Set<number>} reached The lines that have a stop.
 * @param {(line: number) => void} goToLine
 */
export function cSourceView(file, reached, goToLine) {
  const attributes = { class: "lines", tabindex: "0", role: "group", "aria-label": "C source" };
  const scroller = element("div", attributes);
  const texts = file.text.trimEnd().split("\n");
  const lines = texts.map((text, index) => {
    const line = tintedLine(C_TOKENS, text, index + 1);
    // The pane is narrow, and a call is often written with no blank to wrap at.
    for (const token of [...(line.lastChild?.childNodes ?? [])]) {
      if (["(", ","].includes(token.textContent ?? "")) token.after(element("wbr", {}));
    }
    if (reached.has(index + 1)) {
      line.classList.add("reached");
      line.title = "Go to where this line runs next";
      line.addEventListener("click", () => goToLine(index + 1));
    }
    return scroller.appendChild(line);
  });
  const title = element("h2", { title: file.name }, file.name.replace(/.*[/\\]/, ""));
  const root = element("section", { class: "card source c-source" }, title, scroller);
  /** @type {HTMLElement | undefined} */
  let marked;

  /** @param {number} number */
  function draw(number) {
    marked?.removeAttribute("aria-current");
    marked = lines[number - 1];
    if (!marked) return;
    marked.setAttribute("aria-current", "true");
    const top = marked.offsetTop - scroller.scrollTop;
    if (top < 0 || top + marked.offsetHeight > scroller.clientHeight) {
      scroller.scrollTop = marked.offsetTop - scroller.clientHeight / 2;
    }
  }
  return { root, draw };
}
