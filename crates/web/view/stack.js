// The stack as frames of words, oldest at the top, with its pointers and the links between frames.
//
// Every row has the same height, so an arrow's ends follow from row numbers and nothing is measured.

import { element, grouped, shape } from "./dom.js";

/** @typedef {import("./data.js").Word} Word */
/** @typedef {import("./data.js").Scene} Scene */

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

/** The size of a row's share of the arrows' drawing, in that drawing's own units. */
const ROW_UNITS = 20;
const LANES = [10, 15, 20];

export function roleLegend() {
  const keys = LEGEND.map(([role, name]) => element("li", { "data-role": role }, name));
  return element("ul", { class: "legend", "aria-label": "Roles of words" }, ...keys);
}

export function stackView() {
  const attributes = { class: "stack", tabindex: "0", role: "group", "aria-label": "Stack" };
  const scroller = element("div", attributes);
  const registers = element("div", { class: "held" });
  const root = element("div", { class: "frames" }, scroller, registers);
  const showNewest = () => (scroller.scrollTop = scroller.scrollHeight);
  /** @type {Map<string, string> | undefined} The values that were drawn last, by place. */
  let before;

  /** @param {Scene} scene */
  function draw(scene) {
    const held = scene.frames.at(-1)?.registers ?? [];
    const words = [...scene.frames.flatMap((frame) => frame.slots), ...held];
    const place = (/** @type {Word} */ word) => word.address || word.offset;
    const isNew = (/** @type {Word} */ word) => !!before && before.get(place(word)) !== word.value;
    scroller.replaceChildren(stackRows(scene, isNew));
    registers.replaceChildren(...held.map((word) => wordRow(word, isNew(word))));
    before = new Map(words.map((word) => [place(word), word.value]));
    showNewest();
  }

  new ResizeObserver(showNewest).observe(scroller);
  return { root, draw };
}

/**
 * @param {Scene} scene
 * @param {(word: Word) => boolean} isNew
 */
function stackRows(scene, isNew) {
  const root = element("div", { class: "rows" });
  /** @type {{word: Word, row: number, isInnermost: boolean}[]} */
  const placed = [];
  let rows = 0;
  /** @type {(parent: HTMLElement, row: HTMLElement) => number} */
  const add = (parent, row) => (parent.append(row), rows++);

  if (scene.hiddenFrames > 0) add(root, noteRow(`⋮ ${grouped(scene.hiddenFrames)} older`));
  for (const frame of scene.frames) {
    const isInnermost = frame === scene.frames.at(-1);
    const box = element("div", { class: isInnermost ? "frame innermost" : "frame" });
    add(box, plainRow("title", element("span", { title: frame.title }, frame.title)));
    for (const word of frame.slots) {
      if (word.skipped > 0) add(box, noteRow(`⋮ ${grouped(word.skipped)} more`));
      placed.push({ word, row: add(box, wordRow(word, isNew(word))), isInnermost });
    }
    if (frame.slots.length === 0) add(box, noteRow("no stack words"));
    root.append(box);
  }
  const free = plainRow("free", scene.freePointers && "free");
  free.firstElementChild?.append(...pointerTags(scene.freePointers));
  add(root, free);
  root.append(arrows(placed, rows));
  return root;
}

/**
 * @param {string} kind
 * @param {...(Node | string)} contents
 */
function plainRow(kind, ...contents) {
  const cell = element("div", { class: "cell" }, ...contents);
  return element("div", { class: `row ${kind}` }, element("div", { class: "place" }), cell);
}

/** @param {string} text */
function noteRow(text) {
  return plainRow("note", text);
}

/** @param {string} names */
function pointerTags(names) {
  return names ? [element("b", { class: "pointer" }, names)] : [];
}

/**
 * @param {Word} word
 * @param {boolean} isNew
 */
function wordRow(word, isNew) {
  const offset = element("span", { class: "offset" }, word.offset);
  const where = word.address ? `${word.offset}, address ${word.address}` : word.offset;
  const cell = element(
    "div",
    { class: isNew ? "cell new" : "cell", "data-role": word.role },
    element("span", { class: "label" }, word.shortLabel),
    element("span", { class: "value" }, word.value),
  );
  return element(
    "div",
    { class: "row word", title: `${word.label} = ${word.value}\n${where}` },
    element("div", { class: "place" }, offset, ...pointerTags(word.pointers)),
    cell,
  );
}

/**
 * An arrow from each word that holds the address of another word in sight.
 * @param {{word: Word, row: number, isInnermost: boolean}[]} placed
 * @param {number} rows
 */
function arrows(placed, rows) {
  const rowAt = new Map(placed.map(({ word, row }) => [word.address, row]));
  /** The last row that each lane is taken up to. */
  const taken = LANES.map(() => -1);
  const paths = placed.flatMap(({ word, row, isInnermost }) => {
    const target = rowAt.get(word.pointsAt);
    if (target === undefined || target === row) return [];
    const open = taken.findIndex((last) => last <= Math.min(row, target));
    const lane = open < 0 ? taken.indexOf(Math.min(...taken)) : open;
    taken[lane] = Math.max(row, target);
    // Leaving above the middle and arriving below it keeps a chain's arrows apart.
    const sign = Math.sign(target - row);
    const [from, to] = [(row + 0.5) * ROW_UNITS + 4 * sign, (target + 0.5) * ROW_UNITS - 4 * sign];
    const [x, bend] = [LANES[lane], 4 * sign];
    const line = `M0 ${from}H${x - 4}q4 0 4 ${bend}V${to - bend}q0 ${bend} -4 ${bend}H1`;
    const head = `M5 ${to - 3}l-4 3 4 3`;
    const kind = isInnermost ? "link innermost" : "link";
    return [shape("path", { d: line + head, class: kind, "data-role": word.role })];
  });
  const viewBox = `0 0 22 ${rows * ROW_UNITS}`;
  return shape("svg", { class: "links", viewBox, "aria-hidden": "true" }, ...paths);
}
