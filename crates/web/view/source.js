// A program's text with its current line. Only the lines in sight exist, so any length will do.

import { element } from "./dom.js";
import { tokenAt } from "./tokens.js";

const LONGEST_LINE = 300;

/** @param {import("./data.js").Heading} heading */
export function sourceView(heading) {
  const files = heading.files.map((file) => file.text.trimEnd().split("\n"));
  const sheet = element("div", { class: "sheet" });
  const attributes = { class: "lines", tabindex: "0", role: "group", "aria-label": "Source" };
  const scroller = element("div", attributes, sheet);
  const origin = element("div", { class: "origin" });
  const root = element("div", { class: "source" }, origin, scroller);
  let [file, current] = [0, 0];

  const lineHeight = () => parseFloat(getComputedStyle(scroller).lineHeight);

  function drawLines() {
    const first = Math.max(0, Math.floor(scroller.scrollTop / lineHeight()) - 10);
    const count = Math.ceil(scroller.clientHeight / lineHeight()) + 20;
    const lines = files[file].slice(first, first + count);
    sheet.style.setProperty("--above", String(first));
    sheet.replaceChildren(...lines.map((text, at) => sourceLine(text, first + at + 1, current)));
  }

  function follow() {
    sheet.style.setProperty("--lines", String(files[file].length));
    const [top, height] = [(current - 1) * lineHeight(), scroller.clientHeight];
    const margin = Math.min(
      top - scroller.scrollTop,
      scroller.scrollTop + height - top - lineHeight(),
    );
    if (current > 0 && margin < lineHeight()) {
      scroller.scrollTop = top - Math.floor(height / lineHeight() / 2) * lineHeight();
    }
    drawLines();
  }

  /** @param {import("./data.js").Scene} scene */
  function draw(scene) {
    if (scene.line > 0) file = scene.file;
    current = scene.line;
    const cLine = heading.cFile === null ? undefined : files[heading.cFile][scene.cLine - 1];
    origin.textContent = cLine?.trim() ?? heading.files[file].name;
    origin.title = origin.textContent;
    origin.classList.toggle("c", cLine !== undefined);
    follow();
  }

  scroller.addEventListener("scroll", drawLines);
  new ResizeObserver(follow).observe(scroller);
  return { root, draw };
}

/**
 * @param {string} whole
 * @param {number} number
 * @param {number} current
 */
function sourceLine(whole, number, current) {
  const text = whole.length > LONGEST_LINE ? `${whole.slice(0, LONGEST_LINE)}…` : whole;
  // A column is narrow, so runs of blanks shrink: the code stays in sight, if not aligned.
  const line = text.replace(/\s{2,}|\t/g, "  ");
  const code = element("code", {});
  for (let start = 0; start < line.length;) {
    const token = tokenAt(line, start);
    code.append(token.kind ? element("span", { class: token.kind }, token.text) : token.text);
    start += token.text.length;
  }
  const label = element("span", { class: "line-number" }, String(number));
  return element("div", { class: "line", "aria-current": String(number === current) }, label, code);
}
