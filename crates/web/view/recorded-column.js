// A column of a comparison, with its output and the buttons that step it alone.

import { columnView } from "./column.js";
import { button, element, enable, grouped, icon, wrappable } from "./dom.js";
import { momentOf } from "./moments.js";

/** @import { ColumnData, Heading } from "../types.js" */

/**
 * @param {ColumnData} data
 * @param {(by: number) => void} onStep
 * @param {Heading} [other] A column whose code this one's is held against.
 */
export function recordedColumnView({ heading, table, output, cutAt }, onStep, other) {
  const last = table.moments.length - 1;
  const caption = element("p", { class: "caption" });
  const counter = element("p", { class: "steps" });
  const printed = element("samp", { tabindex: "0", role: "group", "aria-label": "Output" });
  const back = button(`Step ${heading.title} back`, () => onStep(-1), icon("previous"));
  const forward = button(`Step ${heading.title} forward`, () => onStep(1), icon("next"));
  const column = columnView(heading, other);
  const footer = element("footer", {}, back, element("div", {}, caption, counter), forward);
  column.root.append(printed, footer);
  let drawn = -1;

  /**
   * @param {number} number
   * @param {string} absence Why this is not the stop that the other columns are at.
   */
  function draw(number, absence) {
    const moment = momentOf(table, number);
    const isAtCut = cutAt !== null && number === last - 1;
    const text = absence || (isAtCut ? "cut here; the end is next" : moment.caption);
    caption.replaceChildren(...wrappable(text));
    column.root.classList.toggle("absent", absence !== "");
    // Drawing the same moment again would drop the marks on what has just changed.
    if (number === drawn) return;
    drawn = number;
    printed.textContent = output.slice(0, moment.printed).join("").trimEnd();
    printed.scrollTop = printed.scrollHeight;
    counter.textContent = `step ${grouped(moment.steps)} of ${grouped(table.moments[last][0])}`;
    enable(back, number > 0);
    enable(forward, number < last);
    column.draw(moment);
  }
  return { root: column.root, draw };
}
