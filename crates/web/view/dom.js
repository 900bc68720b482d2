// Builds elements. Text only ever becomes text nodes, so a user's text is never markup.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function shape(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Kind
 * @param {Kind} node
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${kind.name} #${id}`);
}

/** Strokes on a 16 by 16 grid. Symbols from a font would differ from one computer to the next. */
const ICONS = {
  first: "M4 3v10M12 3L7 8l5 5",
  previous: "M10.5 3l-5 5 5 5",
  next: "M5.5 3l5 5-5 5",
  last: "M12 3v10M4 3l5 5-5 5",
  run: "M4.5 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  over: "M2 10a6 6 0 0 1 12 0M10.5 8L14 10.5 15 6.5M8 12v.5",
  out: "M8 10V2M4.5 5.5L8 2l3.5 3.5M8 13.5v.5",
  list: "M3 4h10M3 8h10M3 12h10",
  theme: "M8 2a6 6 0 0 0 0 12A6 6 0 0 0 8 2v12M10 3v10M12 4.5v7",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return shape("svg", attributes, shape("path", { d: ICONS[name] }));
}

/**
 * @param {string} name What a screen reader and the tooltip call it.
 * @param {() => void} action
 * @param {...Child} face
 */
export function button(name, action, ...face) {
  const node = element("button", { type: "button", title: name, "aria-label": name }, ...face);
  node.addEventListener("click", action);
  return node;
}

/**
 * A button that says what it does.
 * @param {string} name
 * @param {() => void} action
 */
export function textButton(name, action) {
  const node = element("button", { type: "button" }, name);
  node.addEventListener("click", action);
  return node;
}

/**
 * @param {HTMLElement} node
 * @param {boolean} isPressed
 */
export function setPressed(node, isPressed) {
  node.setAttribute("aria-pressed", String(isPressed));
}

/**
 * Greys a button out. A button that is really disabled would drop the keyboard's focus.
 * @param {HTMLElement} node
 * @param {boolean} isEnabled
 */
export function enable(node, isEnabled) {
  node.setAttribute("aria-disabled", String(!isEnabled));
}

/**
 * A text that may wrap after the bracket of a call, and so need not in the middle of a number.
 * @param {string} text
 */
export function wrappable(text) {
  const after = text.indexOf("(") + 1;
  return [text.slice(0, after), element("wbr", {}), text.slice(after)];
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/** Where the style sheets put things one under another. */
export const narrowScreen = matchMedia("(max-width: 860px)");
