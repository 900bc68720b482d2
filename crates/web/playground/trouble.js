// A bar for what has happened outside the program: to a link, a file, the network, another tab.

import { byId } from "../view/dom.js";

const bar = byId("trouble", HTMLElement);
const text = byId("trouble-text", HTMLElement);
byId("dismiss", HTMLButtonElement).addEventListener("click", () => (bar.hidden = true));

/** @param {string} message */
export function showTrouble(message) {
  text.textContent = message;
  bar.hidden = false;
}

/** @param {import("../types.js").Refusal} refusal */
export function showRefusal({ errors }) {
  showTrouble(errors.map((error) => error.report).join("\n"));
}

/** @param {string} message It goes only if it is the one on show. */
export function clearTrouble(message) {
  if (text.textContent === message) bar.hidden = true;
}
