// One run at one moment: its assembly and its stack. Both pages are made of these.

import { assemblyView } from "./assembly.js";
import { element } from "./dom.js";
import { stackView } from "./stack.js";

/** @import { Heading } from "../types.js" */
/** @import { Moment } from "./moments.js" */

/**
 * @param {Heading} heading
 * @param {Heading} [other] A column whose code this one's is held against.
 */
export function columnView(heading, other) {
  const assembly = assemblyView(heading, other);
  const stack = stackView();
  const direction = `addresses ${heading.addressesRise ? "rise" : "fall"} ↓`;
  const header = element(
    "header",
    {},
    element("h2", { title: `${heading.title}, on ${heading.machine}` }, heading.title),
    element("span", {}, direction),
  );
  const attributes = { class: "column", "aria-label": heading.title };
  const root = element("section", attributes, header, assembly.root, stack.root);

  /** @param {Moment} moment */
  function draw(moment) {
    assembly.draw(moment);
    stack.draw(moment);
  }
  return { root, draw };
}
