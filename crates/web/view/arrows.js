// Arrows beside a stack, from each word that holds the address of another word in sight.

import { shape } from "./dom.js";

/**
 * @typedef {object} Link
 * @property {HTMLElement} from A row.
 * @property {HTMLElement} to
 * @property {string} role
 * @property {boolean} isInnermost
 */

/** The width of the drawing in its own units, and where in it the arrows run. */
const GUTTER_UNITS = 22;
const LANES = [10, 15, 20];

/**
 * Rows grow to hold their text, so their places are measured.
 * @param {SVGElement} drawing
 * @param {Link[]} links
 */
export function drawArrows(drawing, links) {
  const box = drawing.getBoundingClientRect();
  if (box.width === 0) return;
  const scale = GUTTER_UNITS / box.width;
  /** @param {HTMLElement} row */
  const middle = (row) => {
    const { top, height } = row.getBoundingClientRect();
    return (top + height / 2 - box.top) * scale;
  };

  /** How far down each lane is taken. */
  const taken = LANES.map(() => -1);
  const paths = links.map((link) => {
    const start = middle(link.from);
    const end = middle(link.to);
    const open = taken.findIndex((last) => last <= Math.min(start, end));
    const lane = open < 0 ? taken.indexOf(Math.min(...taken)) : open;
    taken[lane] = Math.max(start, end);
    // Leaving above the middle and arriving below it keeps a chain's arrows apart.
    const bend = 4 * Math.sign(end - start);
    const x = LANES[lane];
    const from = start + bend;
    const to = end - bend;
    const line = `M0 ${from}H${x - 4}q4 0 4 ${bend}V${to - bend}q0 ${bend} -4 ${bend}H1`;
    const head = `M5 ${to - 3}l-4 3 4 3`;
    const kind = link.isInnermost ? "link innermost" : "link";
    return shape("path", { d: line + head, class: kind, "data-role": link.role });
  });
  drawing.setAttribute("viewBox", `0 0 ${GUTTER_UNITS} ${box.height * scale}`);
  drawing.replaceChildren(...paths);
}
