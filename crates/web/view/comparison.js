// Several runs side by side. They move together from stop to stop, or one alone step by step.

import { columnView } from "./column.js";
import { sceneOf } from "./data.js";
import { button, element, enable, grouped, icon } from "./dom.js";
import { roleLegend } from "./stack.js";
import { summaryView } from "./summary.js";
import { timelineView, treeView } from "./timeline.js";

/**
 * Call `open` once `root` is in the document, and hand `onKey` the keys that are meant for it.
 * @param {import("./data.js").Show} show
 * @param {HTMLElement[]} tools More buttons for the top corner.
 */
export function comparisonView(show, tools) {
  const lastStop = show.stops.length - 1;
  let stop = 0;
  /** The column that the keyboard steps alone. */
  let chosen = 0;
  /** That column has left the stop that the others are at. */
  let isApart = false;

  const players = show.columns.map((film, index) => filmPlayer(film, (by) => stepAlone(index, by)));
  const [timeline, tree] = [timelineView(show, go), treeView(show, go)];
  const position = element("output", { class: "position" });
  const back = () => go(isApart ? stop : stop - 1);
  const earlier = [
    button("Start", () => go(0), icon("first")),
    button("Previous call or return", back, icon("previous")),
  ];
  const later = [
    button("Next call or return", () => go(stop + 1), icon("next")),
    button("End", () => go(lastStop), icon("last")),
  ];

  /** @param {number} target */
  function go(target) {
    [stop, isApart] = [Math.max(0, Math.min(target, lastStop)), false];
    players.forEach((player, index) => {
      const latest = show.stops.findLast((it, at) => at <= stop && it.moments[index] !== null);
      const after = show.stops.find((it, at) => at >= stop && it.moments[index] !== null);
      const isPastCut = show.columns[index].cutAt !== null && after === show.stops[lastStop];
      const absence = isPastCut ? "cut before this" : "no such call or return";
      player.seek(latest?.moments[index] ?? 0, latest === show.stops[stop] ? "" : absence);
    });
    drawPosition();
  }

  /**
   * @param {number} index
   * @param {number} by
   */
  function stepAlone(index, by) {
    choose(index);
    const moment = players[index].step(by);
    stop = show.stops.findLastIndex((it) => (it.moments[index] ?? Infinity) <= moment);
    isApart = show.stops[stop].moments[index] !== moment;
    drawPosition();
  }

  /** @param {number} index */
  function choose(index) {
    chosen = index;
    players.forEach((player, at) => player.root.classList.toggle("chosen", at === chosen));
  }

  function drawPosition() {
    position.textContent = (isApart ? "after " : "") + show.stops[stop].label;
    earlier.forEach((node) => enable(node, stop > 0 || isApart));
    later.forEach((node) => enable(node, stop < lastStop));
    timeline.draw(stop);
    tree.draw(stop);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: event.shiftKey ? () => stepAlone(chosen, -1) : back,
      ArrowRight: event.shiftKey ? () => stepAlone(chosen, 1) : () => go(stop + 1),
      Home: () => go(0),
      End: () => go(lastStop),
      ...Object.fromEntries(players.map((_, index) => [index + 1, () => choose(index)])),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  }

  const columns = element("div", { class: "columns" }, ...players.map((player) => player.root));
  players.forEach(({ root }, index) => root.addEventListener("focusin", () => choose(index)));
  const verdict = element("h1", { class: show.agree ? "agree" : "differ" }, show.headline);
  const stage = element(
    "div",
    { class: "stage" },
    element("header", {}, verdict, keyHints(players.length), sourceToggle(columns), ...tools),
    ...show.notices.map((notice) => noticeView(notice, go)),
    element(
      "div",
      { class: "transport" },
      element("div", {}, element("div", { class: "buttons" }, ...earlier, ...later), position),
      timeline.root,
    ),
    columns,
    roleLegend(),
  );
  const root = element("main", { class: "comparison" }, stage, summaryView(show, tree.root));
  return { root, onKey, open: () => go(show.openingStop) };
}

/**
 * A column, with the buttons that step it alone.
 * @param {import("./data.js").Film} film
 * @param {(by: number) => void} onStep
 */
function filmPlayer({ heading, reel, cutAt }, onStep) {
  const last = reel.moments.length - 1;
  let moment = 0;
  const [caption, counter] = [element("p", { class: "caption" }), element("span", {})];
  const printed = element("samp", { title: "Output" });
  const back = button(`Step ${heading.title} back`, () => onStep(-1), icon("previous"));
  const forward = button(`Step ${heading.title} forward`, () => onStep(1), icon("next"));
  const column = columnView(
    heading,
    element("div", { class: "events" }, caption, printed),
    element("footer", {}, back, counter, forward),
  );

  /**
   * @param {number} target
   * @param {string} absence Why this is not the stop that the other columns are at.
   */
  function seek(target, absence) {
    moment = Math.max(0, Math.min(target, last));
    const scene = sceneOf(reel, moment);
    const isAtCut = cutAt !== null && moment === last - 1;
    caption.textContent = absence || (isAtCut ? "cut here; the end is next" : scene.caption);
    caption.title = caption.textContent;
    printed.textContent = scene.output.trimEnd();
    counter.textContent = `step ${grouped(scene.steps)} of ${grouped(reel.moments[last][0])}`;
    column.root.classList.toggle("absent", absence !== "");
    enable(back, moment > 0);
    enable(forward, moment < last);
    column.draw(scene);
    return moment;
  }
  return { root: column.root, seek, step: (/** @type {number} */ by) => seek(moment + by, "") };
}

/**
 * @param {import("./data.js").Show["notices"][number]} notice
 * @param {(stop: number) => void} go
 */
function noticeView({ text, stop }, go) {
  const link = stop === null ? [] : [button("Go there", () => go(stop), "Go there")];
  return element("p", { class: "notice" }, element("span", {}, text), ...link);
}

/** @param {HTMLElement} columns */
function sourceToggle(columns) {
  const flip = () => node.setAttribute("aria-pressed", String(!columns.classList.toggle("bare")));
  const node = button("Source", flip, "Source");
  node.setAttribute("aria-pressed", "true");
  return node;
}

/** @param {number} columns */
function keyHints(columns) {
  const key = (/** @type {string} */ name) => element("kbd", {}, name);
  const choice = element("span", {}, key(`1–${Math.min(columns, 9)}`), " which column");
  return element(
    "p",
    { class: "hints" },
    element("span", {}, key("←"), key("→"), " call by call"),
    element("span", {}, key("Shift"), key("←"), key("→"), " one column by step"),
    ...(columns > 1 ? [choice] : []),
  );
}
