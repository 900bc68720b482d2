// A column's assembly with its current line. Only the lines in sight exist, so any length will do.

import { element } from "./dom.js";
import { ASSEMBLY_TOKENS, tintedLine } from "./tokens.js";

/** @import { Heading } from "../types.js" */
/** @import { Moment } from "./moments.js" */

/**
 * @param {Heading} heading
 * @param {Heading} [other] A column to hold it against: lines which that one lacks are marked.
 */
export function assemblyView(heading, other) {
  const files = heading.files.map((file) => file.text.trimEnd().split("\n"));
  const known = other && new Set(other.files.flatMap((file) => file.text.split("\n")));
  const sheet = element("div", { class: "sheet" });
  const attributes = { class: "lines", tabindex: "0", role: "group", "aria-label": "Assembly" };
  const scroller = element("div", attributes, sheet);
  const origin = element("div", { class: "origin" });
  const root = element("div", { class: "source assembly" }, origin, scroller);
  let file = 0;
  let current = 0;

  const lineHeight = () => parseFloat(getComputedStyle(scroller).lineHeight);

  /**
   * @param {string} text
   * @param {number} number
   */
  function lineView(text, number) {
    // A column is narrow, so runs of blanks shrink: the code stays in sight, if not aligned.
    const line = tintedLine(ASSEMBLY_TOKENS, text.replace(/\s{2,}|\t/g, "  "), number);
    line.setAttribute("aria-current", String(number === current));
    line.classList.toggle("differs", known !== undefined && !known.has(text));
    return line;
  }

  function drawLines() {
    const first = Math.max(0, Math.floor(scroller.scrollTop / lineHeight()) - 10);
    const count = Math.ceil(scroller.clientHeight / lineHeight()) + 20;
    const lines = files[file].slice(first, first + count);
    sheet.style.setProperty("--above", String(first));
    sheet.replaceChildren(...lines.map((text, at) => lineView(text, first + at + 1)));
  }

  function follow() {
    sheet.style.setProperty("--lines", String(files[file].length));
    const top = (current - 1) * lineHeight();
    const height = scroller.clientHeight;
    const margin = Math.min(
      top - scroller.scrollTop,
      scroller.scrollTop + height - top - lineHeight(),
    );
    if (current > 0 && margin < lineHeight()) {
      scroller.scrollTop = top - Math.floor((height / lineHeight() - 0.5) / 2) * lineHeight();
    }
    drawLines();
  }

  /** @param {Moment} moment */
  function draw(moment) {
    if (moment.line > 0) file = moment.file;
    current = moment.line;
    const cLine = heading.cFile === null ? undefined : files[heading.cFile][moment.cLine - 1];
    origin.textContent = cLine?.trim() ?? heading.files[file].name;
    origin.title = origin.textContent;
    origin.classList.toggle("c", cLine !== undefined);
    follow();
  }

  scroller.addEventListener("scroll", drawLines);
  new ResizeObserver(follow).observe(scroller);
  return { root, draw };
}
