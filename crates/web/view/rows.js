// The rows that a stack is made of.

import { element, wrappable } from "./dom.js";

/** @import { Word } from "./moments.js" */

/** The roles that have a colour and a mark of their own. The style sheet gives the others theirs. */
const LEGEND = [
  ["argument", "argument"],
  ["result", "result"],
  ["return-address", "return address"],
  ["saved-pointer", "saved pointer"],
  ["saved-register", "saved register"],
  ["local", "local"],
  ["temporary", "temporary"],
];

export function roleLegend() {
  const keys = LEGEND.map(([role, name]) => element("li", { "data-role": role }, name));
  return element("ul", { class: "legend", "aria-label": "Roles of words" }, ...keys);
}

/**
 * @param {string} kind
 * @param {string} text
 * @param {string} pointers
 */
export function plainRow(kind, text, pointers = "") {
  const cell = element("div", { class: "cell" }, element("span", {}, ...wrappable(text)));
  const place = element("div", { class: "place" }, ...pointerTags(pointers));
  return element("div", { class: `row ${kind}` }, place, cell);
}

/**
 * @param {Word} word
 * @param {boolean} isNew
 * @param {{isOpen: boolean, toggle(): void}} [fold] For an array or a struct.
 */
export function wordRow(word, isNew, fold) {
  const cell = element(
    fold ? "button" : "div",
    { class: isNew ? "cell new" : "cell", "data-role": word.role },
    element("span", { class: "label" }, word.shortLabel),
    element("span", { class: "value" }, fold?.isOpen ? "" : word.value),
  );
  if (fold) {
    cell.setAttribute("aria-expanded", String(fold.isOpen));
    cell.addEventListener("click", fold.toggle);
  }
  const offset = element("span", { class: "offset" }, word.offset);
  const place = element("div", { class: "place" });
  if (!fold?.isOpen) place.append(offset, ...pointerTags(word.pointers));
  const where = word.address ? `${word.offset}, address ${word.address}` : word.offset;
  const title = `${word.label} = ${word.value}\n${where}`;
  return element("div", { class: "row word", title }, place, cell);
}

/** @param {string} names */
function pointerTags(names) {
  return names ? [element("b", { class: "pointer" }, names)] : [];
}
