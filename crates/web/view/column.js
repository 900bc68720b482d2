// One run at one moment: its source and its stack. Both pages are made of these.

import { element } from "./dom.js";
import { sourceView } from "./source.js";
import { stackView } from "./stack.js";

/**
 * @param {import("./data.js").Heading} heading
 * @param {...Node} extras What the page wants to show under the stack.
 */
export function columnView(heading, ...extras) {
  const [source, stack] = [sourceView(heading), stackView()];
  const direction = `addresses ${heading.addressesRise ? "rise" : "fall"} ↓`;
  const header = element(
    "header",
    {},
    element("h2", { title: `${heading.title}, on ${heading.machine}` }, heading.title),
    element("span", {}, direction),
  );
  const attributes = { class: "column", "aria-label": heading.title };
  const root = element("section", attributes, header, source.root, stack.root, ...extras);

  /** @param {import("./data.js").Scene} scene */
  function draw(scene) {
    source.draw(scene);
    stack.draw(scene);
  }
  return { root, draw };
}
