// The console, the messages, and the registers and data beside the stack.

import { byId, element, grouped, narrowScreen, textButton } from "../view/dom.js";

/** @import { Console, Instruction, NamedValue, Problem, Request, View } from "../types.js" */

/** @typedef {(request: Request) => void} Send */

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

/** On a phone, the editor and the lab lie a screen below the status, the frames and the console. */
export function showRun() {
  const status = byId("status-line", HTMLElement);
  const controls = byId("controls", HTMLElement);
  const hiddenBy = controls.getBoundingClientRect().bottom - status.getBoundingClientRect().top;
  if (narrowScreen.matches && hiddenBy > 0) scrollBy(0, -hiddenBy);
}

/** With its errors, its findings and its lab, from whichever tab is on show. */
export function showEditor() {
  byId("bench-tab", HTMLButtonElement).click();
  if (narrowScreen.matches) byId("program", HTMLElement).scrollIntoView({ block: "end" });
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

  const text = panel("console", (/** @type {Console} */ { earlierBytes, pieces }) => [
    ...(earlierBytes > 0 ? [element("i", {}, `… ${grouped(earlierBytes)} earlier bytes\n`)] : []),
    ...pieces.map(([stream, piece]) => element("span", { class: stream }, piece)),
  ]);

  /** @param {View | undefined} view */
  return (view) => {
    let shown = view?.console ?? { earlierBytes: 0, pieces: [] };
    const [stream, last] = shown.pieces.at(-1) ?? ["", ""];
    // Laying out thousands of lines for each picture would keep the page from answering.
    if (view?.status === "running" && last.length > FLOOD) {
      shown = { earlierBytes: 0, pieces: [[stream, last.slice(-FLOOD)]] };
    }
    const changed = text(shown);
    changed?.scrollTo(0, changed.scrollHeight);
    const isWaiting = view?.status === "waiting";
    if (isWaiting && !form.classList.contains("waiting")) {
      showRun();
      line.focus();
    }
    form.classList.toggle("waiting", isWaiting);
  };
}

/**
 * A report as the command line prints it, with buttons for what can be done about it.
 * @param {string} text
 * @param {...Node} buttons
 */
export function reportView(text, ...buttons) {
  return element("div", { class: "report" }, ...buttons, element("pre", {}, text));
}

/**
 * @param {Problem} problem
 * @param {(range: [number, number]) => void} select
 */
export function problemView({ report, range }, select) {
  return reportView(report, ...(range ? [textButton("Go to the line", () => select(range))] : []));
}

/**
 * @param {Send} send
 * @param {(range: [number, number]) => void} select
 */
export function createMessages(send, select) {
  /** @param {[Problem[], string | null, string[]]} data */
  const contents = ([problems, fault, findings]) => [
    ...problems.map((problem) => problemView(problem, select)),
    ...(fault ? [reportView(fault)] : []),
    ...findings.map((finding, index) =>
      reportView(
        finding,
        textButton("Go to the cause", () => send({ toCause: index })),
      ),
    ),
  ];
  const draw = panel("messages", contents);

  /**
   * @param {Problem[]} problems
   * @param {View | undefined} view
   */
  return (problems, view) => draw([problems, view?.fault ?? null, view?.findings ?? []]);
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

  /** @param {NamedValue[]} values */
  const valueList = (values) =>
    values.map(({ name, shown, isChanged }) => {
      const row = element("div", {}, element("dt", {}, name), element("dd", {}, shown));
      row.classList.toggle("new", isChanged);
      row.classList.toggle("zero", !isChanged && (shown === "0" || shown === "?"));
      row.classList.toggle("wide", name.length + shown.length > 16);
      return row;
    });
  const [watches, registers, data] = ["watches", "registers", "data"].map((id) =>
    panel(id, valueList),
  );
  const instructions = panel("instructions", (/** @type {Instruction[]} */ list) =>
    list.map(({ address, text, isNext }) =>
      element("li", { "aria-current": String(isNext), title: `address ${address}` }, text),
    ),
  );

  /** @param {View | undefined} view */
  return (view) => {
    watches(view?.watches ?? []);
    registers(view?.registers ?? []);
    data(view?.data ?? []);
    const list = instructions(view?.instructions ?? []);
    const next = list?.querySelector('[aria-current="true"]');
    if (list && next instanceof HTMLElement) list.scrollTop = next.offsetTop - next.offsetHeight;
  };
}
