// The buttons, keys and slider that move a run.

import { button, byId, enable, grouped, icon } from "../view/dom.js";
import { showRun } from "./panels.js";

/** @import { Request, Stride, View } from "../types.js" */

/** @type {[Stride, string, Parameters<typeof icon>[0], string][]} */
const STRIDES = [
  ["step", "Step", "next", "F7"],
  ["over", "Over", "over", "F8"],
  ["out", "Out", "out", "F9"],
];

/** @param {{send(request: Request): void, restart(...then: Request[]): void}} machine */
export function createControls({ send, restart }) {
  const slider = byId("time", HTMLInputElement);
  const status = byId("status", HTMLOutputElement);
  const counter = byId("steps", HTMLElement);
  /** The status of the latest view; empty while there is no program. */
  let state = "";
  const isRunning = () => state === "running";
  const isOver = () => state === "halted" || state === "failed" || state === "faulted";

  function run() {
    showRun();
    if (isRunning()) send("pause");
    else if (isOver()) restart({ forward: "continue" });
    else send({ forward: "continue" });
  }

  const runButton = button("Run (Ctrl+Enter)", run);
  runButton.classList.add("primary");
  const restartButton = button("Restart", () => restart(), icon("first"));
  const runBack = () => send({ backward: "continue" });
  const backward = [
    button("Run backward (Ctrl+Shift+Enter)", runBack, icon("run")),
    ...STRIDES.toReversed().map(([stride, name, face, key]) =>
      button(`${name} backward (Shift+${key})`, () => send({ backward: stride }), icon(face)),
    ),
  ];
  backward.at(-1)?.append("Back");
  const forward = STRIDES.map(([stride, name, face, key]) =>
    button(`${name} (${key})`, () => send({ forward: stride }), icon(face), name),
  );
  byId("main-buttons", HTMLElement).append(runButton, restartButton);
  byId("far-backward", HTMLElement).append(...backward.slice(0, -1));
  byId("backward", HTMLElement).append(...backward.slice(-1));
  byId("forward", HTMLElement).append(...forward);
  slider.addEventListener("input", () => send({ toStep: slider.valueAsNumber }));

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const [stride] = STRIDES.find(([, , , key]) => key === event.key) ?? [];
    if (stride) send(event.shiftKey ? { backward: stride } : { forward: stride });
    else if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    else if (event.shiftKey) runBack();
    else run();
    event.preventDefault();
  }

  /**
   * @param {string} message
   * @param {string} kind
   */
  function say(message, kind) {
    status.textContent = message;
    status.dataset.status = kind;
  }

  /** @param {View | undefined} view */
  function draw(view) {
    const { step = 0, furthest = 0 } = view ?? {};
    const wasRunning = isRunning();
    state = view?.status ?? "";
    // Replacing a button's face between a press and its release would lose the click.
    if (isRunning() !== wasRunning || !runButton.hasChildNodes()) {
      runButton.replaceChildren(icon(isRunning() ? "pause" : "run"), isRunning() ? "Pause" : "Run");
      runButton.ariaLabel = runButton.title = `${runButton.textContent} (Ctrl+Enter)`;
    }
    enable(runButton, state !== "");
    backward.forEach((node) => enable(node, state !== "" && state !== "start"));
    forward.forEach((node) => enable(node, state !== "" && !isOver()));
    slider.max = String(furthest);
    if (!slider.matches(":active")) slider.valueAsNumber = step;
    counter.textContent = `step ${grouped(step)}`;
    if (view) say(view.message, state);
  }

  draw(undefined);
  return { draw, say, onKey };
}
