// Joins the editor, the panels and the worker that runs the program.

import { columnView } from "../view/column.js";
import { comparisonView } from "../view/comparison.js";
import { sceneOf } from "../view/data.js";
import { byId, element } from "../view/dom.js";
import { roleLegend } from "../view/stack.js";
import { themeButton } from "../view/theme.js";
import { createControls } from "./controls.js";
import { createDesk } from "./desk.js";
import { createEditor } from "./editor.js";
import { createConsole, createInspector, createMessages } from "./panels.js";

/** @typedef {import("./protocol.js").Request} Request */

const TYPING_PAUSE_MILLISECONDS = 300;
/** Left to the user between two pictures of a running program. */
const REST_MILLISECONDS = 50;

const [bench, compared, stackPane] = ["bench", "compared", "stack"].map((id) =>
  byId(id, HTMLElement),
);
const [stepTab, compareTab] = ["step-tab", "compare-tab"].map((id) => byId(id, HTMLButtonElement));
const byInstruction = byId("by-instruction", HTMLInputElement);

/** Batches of requests are numbered. Replies from before the latest change of the work are stale. */
let [lastBatch, firstFreshBatch] = [0, 0];
/** @type {ReturnType<typeof setTimeout> | undefined} Set while an edit waits to be loaded. */
let pendingLoad;
/** @type {ReturnType<typeof createDesk> | undefined} */
let desk;
/** @type {{view: ReturnType<typeof columnView>, file: number} | undefined} And the edited file. */
let column;
/** @type {ReturnType<typeof comparisonView> | undefined} */
let comparison;
/** @type {import("./protocol.js").Problem[]} */
let problems = [];
/** A refusal or a bad link, which stays on show until the user does something else. */
let trouble = "";
let drawnStep = 0;

const editor = createEditor(byId("editor", HTMLElement), {
  onEdit,
  onBreakpoints: () => send({ breakpoints: editor.breakpoints() }),
});
const controls = createControls({ send, restart: load });
const [drawConsole, drawInspector] = [createConsole(send), createInspector(send)];
const drawMessages = createMessages(send, editor.select);

// A page that was opened as a file may start no worker.
if (location.protocol === "file:") complain("the playground must be served by a web server");
const worker = new Worker("worker.js");

/** @param {...Request} requests */
function post(...requests) {
  trouble = "";
  worker.postMessage({ batch: ++lastBatch, requests });
}

/** @param {Request} request */
function send(request) {
  if (pendingLoad) load(request);
  else post(request);
}

/** @param {...Request} then */
function load(...then) {
  if (!desk) return;
  clearTimeout(pendingLoad);
  [pendingLoad, firstFreshBatch, drawnStep] = [undefined, lastBatch + 1, 0];
  const work = desk.work();
  const settings = [
    { breakpoints: editor.breakpoints() },
    { byInstruction: byInstruction.checked },
  ];
  post({ load: work }, ...settings, ...then);
  controls.say("loading", "loading");
  if (bench.hidden) compare();
}

function onEdit() {
  desk?.saveEdit();
  clearTimeout(pendingLoad);
  [pendingLoad, firstFreshBatch] = [setTimeout(load, TYPING_PAUSE_MILLISECONDS), Infinity];
  controls.draw(undefined);
  controls.say("edited", "loading");
}

function compare() {
  if (!desk) return;
  comparison = undefined;
  compared.replaceChildren(element("p", { class: "quiet" }, "Comparing…"));
  post("pause", { compare: desk.work() });
}

/** @param {string} message */
function complain(message) {
  trouble = message;
  controls.say(message, "trouble");
}

/** @param {import("./protocol.js").Snapshot | undefined} snapshot */
function draw(snapshot) {
  controls.draw(snapshot);
  if (trouble) complain(trouble);
  drawConsole(snapshot);
  if (snapshot?.status !== "running") drawInspector(snapshot);
  drawMessages(problems, snapshot);
  const { line, step = 0, status } = snapshot ?? {};
  const isShown = line?.file === column?.file && status !== "running" && status !== "halted";
  editor.markNext(isShown ? line?.number : undefined, step !== drawnStep);
  if (status !== "running") drawnStep = step;
}

/** @param {() => void} action */
function afterPainting(action) {
  requestAnimationFrame(() => setTimeout(action, REST_MILLISECONDS));
}

/** @param {MessageEvent<{batch: number, reply: import("./protocol.js").Reply}>} event */
worker.onmessage = ({ data: { batch, reply } }) => {
  if (reply.kind === "catalog") {
    desk = createDesk(reply, editor, { onChange: load, onTrouble: complain });
    return desk.open();
  }
  if (batch < firstFreshBatch) return;
  switch (reply.kind) {
    case "loaded":
      column = { view: columnView(reply.heading), file: reply.heading.cFile ?? 0 };
      stackPane.replaceChildren(column.view.root);
      // The editor shows assembly that the user wrote; the column shows what C became.
      stackPane.classList.toggle("bare", reply.heading.cFile === null);
      return editor.markProblems((problems = reply.warnings), "warning");
    case "rejected":
      stackPane.inert = true;
      editor.markProblems((problems = reply.errors), "error");
      draw(undefined);
      return controls.say("the program has errors", "rejected");
    case "view":
      // On its way, a motion passes through points that mean nothing to the user.
      stackPane.inert = reply.snapshot.status === "running";
      if (stackPane.inert) afterPainting(() => worker.postMessage("drawn"));
      else column?.view.draw(sceneOf(reply.reel, 0));
      if (batch === lastBatch)
        editor.setBreakpoints(reply.snapshot.breakpoints.map((it) => it.number));
      return draw(reply.snapshot);
    case "compared":
      comparison = comparisonView(reply.show, []);
      compared.replaceChildren(comparison.root);
      return comparison.open();
    case "notCompared":
      return compared.replaceChildren(...reply.errors.map((it) => element("pre", {}, it.report)));
    case "refused":
      return complain(reply.reason);
    case "crashed":
      complain(`callframe itself has failed (${reply.reason}); Restart tries again`);
      return compared.replaceChildren(element("p", {}, trouble));
  }
};

for (const tab of [stepTab, compareTab]) {
  tab.addEventListener("click", () => {
    [bench.hidden, compared.hidden] = [tab !== stepTab, tab !== compareTab];
    [stepTab, compareTab].forEach((it) => it.setAttribute("aria-pressed", String(it === tab)));
    if (tab === compareTab) load();
  });
}
byInstruction.addEventListener("change", () => send({ byInstruction: byInstruction.checked }));
document.addEventListener("keydown", (event) => {
  const isInField = event.target instanceof Element && event.target.closest("#desk label, dialog");
  if (!bench.hidden) controls.onKey(event);
  else if (!isInField) comparison?.onKey(event);
});
byId("desk", HTMLElement).append(themeButton());
byId("hints", HTMLElement).before(roleLegend());
post("catalog");
