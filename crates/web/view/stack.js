// The stack as frames of words, oldest at the top. After a frame's words come its variables that live
// elsewhere. Those of the newest frame are in registers, and stay in sight under the stack.

import { drawArrows } from "./arrows.js";
import { element, grouped, shape } from "./dom.js";
import { plainRow, wordRow } from "./rows.js";

/** @import { Link } from "./arrows.js" */
/** @import { Frame, Moment, Word } from "./moments.js" */

/** An array or a struct with more parts than this starts folded. */
const MOST_PARTS_UNFOLDED = 4;

export function stackView() {
  const rows = element("div", { class: "rows" });
  const arrows = shape("svg", { class: "links", "aria-hidden": "true" });
  const attributes = { class: "stack", tabindex: "0", role: "group", "aria-label": "Stack" };
  const scroller = element("div", attributes, rows);
  const registers = element("div", { class: "held-rows", tabindex: "0" });
  const summary = element("summary", {});
  const held = element("details", { class: "held", open: "" }, summary, registers);
  const root = element("div", { class: "frames" }, scroller, held);

  /** @type {Set<string>} The groups that the reader has opened or closed. */
  const toggled = new Set();
  /** @type {Map<string, string> | undefined} The values of the moment before, by place. */
  let before;
  /** @type {Moment | undefined} */
  let now;
  /** @type {Link[]} */
  let links = [];

  /** @param {Word} word */
  const isNew = (word) => !!before && before.get(placeOf(word)) !== word.value;

  /** @param {Moment} moment */
  function drawRows(moment) {
    /** @type {Map<string, HTMLElement>} */
    const rowAt = new Map();
    /** @type {{word: Word, row: HTMLElement, isInnermost: boolean}[]} */
    const placed = [];

    /**
     * @param {HTMLElement} box
     * @param {Word} word
     * @param {string} owner What tells this word's frame and group from the others.
     */
    function addWord(box, word, owner) {
      if (word.skipped > 0) box.append(plainRow("note", `⋮ ${grouped(word.skipped)} more`));
      const key = `${owner}/${word.label}`;
      const startsOpen = word.parts.length <= MOST_PARTS_UNFOLDED;
      const isOpen = toggled.has(key) ? !startsOpen : startsOpen;
      const fold = word.parts.length > 0 ? { isOpen, toggle: () => toggle(key) } : undefined;
      const row = box.appendChild(wordRow(word, isNew(word), fold));
      if (fold) row.dataset.key = key;
      for (const { address } of withParts(word)) if (address) rowAt.set(address, row);
      placed.push({ word, row, isInnermost: box.classList.contains("innermost") });
      if (isOpen) word.parts.forEach((part) => addWord(box, part, key));
    }

    const boxes = moment.frames.flatMap((frame, index) => {
      const isNewest = frame === moment.frames.at(-1);
      const kind = isNewest ? "frame innermost" : "frame";
      const box = element("div", { class: kind }, plainRow("title", frame.title));
      for (const word of frame.slots) addWord(box, word, String(moment.hiddenFrames + index));
      if (frame.slots.length === 0) box.append(plainRow("note", "no stack words"));
      if (isNewest) return [box];
      const elsewhere = frame.registers.map((word) => wordRow(word, false));
      return [box, element("div", { class: "elsewhere" }, ...elsewhere)];
    });
    if (moment.hiddenFrames > 0) {
      boxes.unshift(plainRow("note", `⋮ ${grouped(moment.hiddenFrames)} older`));
    }
    if (moment.freePointers) boxes.push(plainRow("free", "free", moment.freePointers));
    rows.replaceChildren(...boxes, arrows);
    const longest = placed.reduce((most, { word }) => Math.max(most, word.offset.length), 0);
    rows.style.setProperty("--longest-offset", String(longest));

    links = placed.flatMap(({ word, row, isInnermost }) => {
      const to = rowAt.get(word.pointsAt);
      return to && to !== row ? [{ from: row, to, role: word.role, isInnermost }] : [];
    });
    drawArrows(arrows, links);
  }

  /** @param {string} key */
  function toggle(key) {
    if (!toggled.delete(key)) toggled.add(key);
    if (now) drawRows(now);
    rows
      .querySelector(`[data-key="${CSS.escape(key)}"]`)
      ?.querySelector("button")
      ?.focus();
  }

  function topOfNewest() {
    const innermost = rows.querySelector(".innermost");
    return innermost instanceof HTMLElement ? innermost.offsetTop : 0;
  }

  /** The end of the stack, or the start of the newest frame if that is too tall to be in sight. */
  function showNewest() {
    scroller.scrollTop = topOfNewest();
  }

  /** @param {Moment} moment */
  function draw(moment) {
    before = now && valuesOf(now.frames);
    const isSameCall = now?.frames.at(-1)?.title === moment.frames.at(-1)?.title;
    const scrolled = scroller.scrollTop;
    now = moment;

    const words = moment.frames.at(-1)?.registers ?? [];
    held.hidden = words.length === 0;
    summary.textContent = `in registers (${words.length})`;
    registers.replaceChildren(...words.map((word) => wordRow(word, isNew(word))));
    drawRows(moment);
    held.style.setProperty("--newest-height", `${rows.offsetHeight - topOfNewest()}px`);
    showNewest();
    // Within a frame that is taller than its room, the reader's own place is kept.
    if (isSameCall && scrolled > scroller.scrollTop) scroller.scrollTop = scrolled;
  }

  new ResizeObserver(() => {
    drawArrows(arrows, links);
    showNewest();
  }).observe(scroller);
  return { root, draw };
}

/**
 * @param {Word} word
 * @returns {Word[]}
 */
function withParts(word) {
  return [word, ...word.parts.flatMap(withParts)];
}

/**
 * A group starts at the address of its first part, and the two must not be taken for each other.
 * @param {Word} word
 */
function placeOf(word) {
  return word.parts.length > 0 ? `${word.address} ${word.label}` : word.address || word.offset;
}

/** @param {Frame[]} frames */
function valuesOf(frames) {
  const words = [...frames.flatMap((frame) => frame.slots), ...(frames.at(-1)?.registers ?? [])];
  return new Map(words.flatMap(withParts).map((word) => [placeOf(word), word.value]));
}
