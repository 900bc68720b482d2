// The console, the messages, and the registers and words beside the stack.

import { button, byId, element, grouped } from "../view/dom.js";

/** @typedef {import("./protocol.js").Snapshot} Snapshot */
/** @typedef {import("./protocol.js").Problem} Problem */
/** @typedef {(request: import("./protocol.js").Request) => void} Send */

/** How many of its latest characters a running program shows. */
const FLOOD = 2000;

/**
 * Redraws a panel only when what it shows has changed, which keeps its scrolling and its focus.
 * @template Data
 * @param {string} id
 * @param {(data: Data) => (Node | string)[]} contents
 */
function panel(id, contents) {
  const node = byId(id, HTMLElement);
  let shown = "";
  /** @param {Data} data */
  return (data) => {
    const json = JSON.stringify(data);
    if (json === shown) return undefined;
    shown = json;
    node.replaceChildren(...contents(data));
    return node;
  };
}

/** @param {Send} send */
export function createConsole(send) {
  const line = byId("typed", HTMLInputElement);
  const form = byId("typing", HTMLFormElement);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send({ type: `${line.value}\n` });
    line.value = "";
  });
  byId("end-input", HTMLButtonElement).addEventListener("click", () => send("endInput"));

  const text = panel(
    "console",
    (/** @type {[number, Snapshot["console"]]} */ [dropped, pieces]) => [
      ...(dropped > 0 ? [element("i", {}, `… ${grouped(dropped)} earlier bytes\n`)] : []),
      ...pieces.map((piece) => element("span", { class: piece.stream }, piece.text)),
    ],
  );

  /** @param {Snapshot | undefined} snapshot */
  return (snapshot) => {
    const pieces = snapshot?.console ?? [];
    // Laying out thousands of lines for each picture would keep the page from answering.
    const isFlood = snapshot?.status === "running" && (pieces.at(-1)?.text.length ?? 0) > FLOOD;
    const changed = isFlood
      ? text([0, pieces.slice(-1).map((it) => ({ ...it, text: it.text.slice(-FLOOD) }))])
      : text([snapshot?.console_dropped ?? 0, pieces]);
    changed?.scrollTo(0, changed.scrollHeight);
    const isWaiting = snapshot?.status === "waiting";
    if (isWaiting && !form.classList.contains("waiting")) line.focus();
    form.classList.toggle("waiting", isWaiting);
  };
}

/**
 * @param {Send} send
 * @param {(range: [number, number]) => void} select
 */
export function createMessages(send, select) {
  /** @type {(text: string, ...buttons: Node[]) => HTMLElement} */
  const report = (text, ...buttons) => element("div", {}, element("pre", {}, text), ...buttons);
  /** @type {(name: string, action: () => void) => HTMLElement} */
  const link = (name, action) => button(name, action, name);

  /** @param {[Problem[], string | null, Snapshot["findings"]]} data */
  const contents = ([problems, fault, findings]) => [
    ...problems.map(({ report: text, range }) =>
      range
        ? report(
            text,
            link("Go to the line", () => select(range)),
          )
        : report(text),
    ),
    ...(fault ? [report(fault)] : []),
    ...findings.map((finding, index) =>
      report(
        finding.report,
        link("Go to the cause", () => send({ toCause: index })),
      ),
    ),
  ];
  const draw = panel("messages", contents);

  /**
   * @param {Problem[]} problems
   * @param {Snapshot | undefined} snapshot
   */
  return (problems, snapshot) => {
    // The report of a fault takes in the finding that caused it.
    const fault = snapshot?.fault?.split("\ncause[")[0] ?? null;
    draw([problems, fault, snapshot?.findings ?? []]);
  };
}

/** @param {Send} send */
export function createInspector(send) {
  const name = byId("watched-name", HTMLInputElement);
  byId("watching", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    send(
      event.submitter?.id === "last-write"
        ? { toLastWrite: name.value }
        : { toggleWatch: name.value },
    );
  });

  /** @param {Snapshot["registers"]} words */
  const wordList = (words) =>
    words.map(({ name, value, shown, is_changed }) =>
      element(
        "div",
        { class: is_changed ? "new" : value === 0 ? "zero" : "", title: `${name} = ${value}` },
        element("dt", {}, name),
        element("dd", {}, shown),
      ),
    );
  const [watches, registers, data] = ["watches", "registers", "data"].map((id) =>
    panel(id, wordList),
  );
  const instructions = panel("instructions", (/** @type {Snapshot["instructions"]} */ list) =>
    list.map(({ address, text, is_next }) =>
      element("li", { "aria-current": String(is_next), title: `address ${address}` }, text),
    ),
  );

  /** @param {Snapshot | undefined} snapshot */
  return (snapshot) => {
    watches(snapshot?.watches ?? []);
    registers(snapshot?.registers ?? []);
    data(snapshot?.data ?? []);
    const list = instructions(snapshot?.instructions ?? []);
    const next = list?.querySelector('[aria-current="true"]');
    if (list && next instanceof HTMLElement) list.scrollTop = next.offsetTop - next.offsetHeight;
  };
}
