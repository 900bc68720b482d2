// Editing and stepping: joins the editor, the panels and the worker that runs the program.

import { columnView } from "../view/column.js";
import { byId } from "../view/dom.js";
import { momentOf } from "../view/moments.js";
import { createControls } from "./controls.js";
import { createEditor } from "./editor.js";
import { failure, startWorker } from "./engine.js";
import { createConsole, createInspector, createMessages, showEditor } from "./panels.js";
import { workOf } from "./program.js";

/** @import { Heading, Language, Problem, Refusal, Request, View } from "../types.js" */
/** @import { Answer } from "./worker.js" */
/** @import { Change, Workspace } from "./workspace.js" */

/** @typedef {ReturnType<typeof createBench>} Bench */

export const TYPING_PAUSE_MILLISECONDS = 300;
/** Left to the user between two pictures of a running program. */
const REST_MILLISECONDS = 50;
/** What callframe names the text in the editor. */
const EDITED_FILE = /^program\.\w+$/;

/**
 * @param {Workspace} workspace
 * @param {() => Language[]} languages
 * @param {() => void} onConvention The program has turned out to follow another convention.
 */
export function createBench(workspace, languages, onConvention) {
  const stackPane = byId("stack", HTMLElement);
  const byInstruction = byId("by-instruction", HTMLInputElement);
  const suggestion = byId("suggestion", HTMLButtonElement);

  /** Batches of requests are numbered. */
  let lastBatch = 0;
  /** Replies to those from before the latest change of the work are stale. */
  let firstFreshBatch = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while an edit waits to be loaded. */
  let pendingLoad;
  /** @type {ReturnType<typeof columnView> | undefined} */
  let column;
  /** @type {Problem[]} */
  let problems = [];
  /** @type {string[]} They outlive a restart and an edit. */
  let watches = [];
  /** The one that the program was last loaded under, which may have been told from its code. */
  let convention = "";
  /** What the user has typed into the console of this run. */
  let typed = "";
  /** Why the latest request could not be met. It stays on show until the next one. */
  let refusal = "";
  let drawnStep = 0;

  const worker = startWorker(onAnswer);
  const editor = createEditor(byId("editor", HTMLElement), "Program", { onEdit, onBreakpoints });
  const controls = createControls({ send, restart: load });
  const drawConsole = createConsole(send);
  const drawInspector = createInspector(send);
  const drawMessages = createMessages(send, editor.select);

  /** @param {boolean} isReplaced */
  function onEdit(isReplaced) {
    if (isReplaced) editor.setBreakpoints([]);
    const changes = { text: editor.text(), breakpoints: editor.breakpoints(), hasTypedText: true };
    workspace.edit(changes, isReplaced);
  }

  function onBreakpoints() {
    workspace.update("noted", { breakpoints: editor.breakpoints() });
    send({ breakpoints: editor.breakpoints() });
  }

  /** @param {...Request} requests */
  function post(...requests) {
    refusal = "";
    worker.post({ batch: ++lastBatch, requests });
  }

  /** @param {Request} request */
  function send(request) {
    if (pendingLoad) load();
    if (typeof request === "object" && "type" in request) typed += request.type;
    post(request);
  }

  /** @param {...Request} then */
  function load(...then) {
    clearTimeout(pendingLoad);
    pendingLoad = undefined;
    firstFreshBatch = lastBatch + 1;
    drawnStep = 0;
    typed = "";
    const setup = {
      work: workOf(workspace.program()),
      seed: crypto.getRandomValues(new Uint32Array(1))[0],
      breakpoints: editor.breakpoints(),
      watches,
      byInstruction: byInstruction.checked,
    };
    post({ load: setup }, ...then);
    controls.draw(undefined);
    controls.say("loading", "loading");
  }

  /** @param {Change} change */
  function follow(change) {
    const program = workspace.program();
    if (change === "opened") {
      watches = [];
      // If this one has errors, nothing would replace the frames of the last.
      stackPane.replaceChildren();
      editor.open(program.text);
    }
    if (change === "typed") {
      clearTimeout(pendingLoad);
      pendingLoad = setTimeout(load, TYPING_PAUSE_MILLISECONDS);
      firstFreshBatch = Infinity;
      controls.draw(undefined);
      controls.say("edited", "loading");
    } else if (change !== "noted") {
      editor.setLanguage(program.language);
      editor.setBreakpoints(program.breakpoints);
      load();
    }
  }

  /** @param {View | undefined} view */
  function draw(view) {
    controls.draw(view);
    if (refusal) controls.say(refusal, "refused");
    drawConsole(view);
    drawMessages(problems, view);
    const isRunning = view?.status === "running";
    const hasEnded = view?.status === "halted" || view?.status === "failed";
    const line = isRunning || hasEnded ? null : (view?.line ?? null);
    editor.markNext(line, (view?.step ?? 0) !== drawnStep);
    // On its way, a motion passes through points that mean nothing to the user.
    stackPane.inert = isRunning || !view;
    if (isRunning) return;
    drawInspector(view);
    if (view) column?.draw(momentOf(view.table, 0));
    drawnStep = view?.step ?? 0;
  }

  /**
   * @param {Heading} heading
   * @param {Problem[]} warnings
   */
  function onLoaded(heading, warnings) {
    column = columnView(heading);
    stackPane.replaceChildren(column.root);
    // The editor shows assembly that the user wrote; the column shows what C became, and code that
    // a lab or a library gives.
    const hasOtherCode = heading.files.some(({ name, text }) => text && !EDITED_FILE.test(name));
    stackPane.classList.toggle("bare", heading.cFile === null && !hasOtherCode);
    problems = warnings;
    suggestion.hidden = true;
    editor.markProblems(warnings, "warning");
    if (convention === heading.title) return;
    convention = heading.title;
    onConvention();
  }

  /** @param {Refusal} rejection */
  function onRejected({ errors, isInConvention, fittingLanguage }) {
    const isEmpty = workspace.program().text.trim() === "";
    problems = isInConvention ? errors.map((error) => ({ ...error, range: null })) : errors;
    if (isEmpty) problems = [];
    editor.markProblems(problems, "error");
    draw(undefined);
    if (isEmpty) controls.say("write a program, or choose an example", "loading");
    else controls.say(`the ${isInConvention ? "convention" : "program"} has errors`, "refused");
    const title = languages().find(({ name }) => name === fittingLanguage)?.title;
    suggestion.hidden = !title || fittingLanguage === workspace.program().language;
    suggestion.value = fittingLanguage ?? "";
    suggestion.textContent = `This looks like ${title} code. Switch to it`;
  }

  /** @param {Answer} answer */
  function onAnswer({ batch, reply }) {
    if (batch < firstFreshBatch) return;
    switch (reply.kind) {
      case "loaded":
        return onLoaded(reply.heading, reply.warnings);
      case "rejected":
        return onRejected(reply);
      case "crashed":
        return onRejected(failure(reply.reason));
      case "refused":
        refusal = reply.reason;
        return;
      case "view":
        watches = reply.watches.map((watch) => watch.name);
        if (batch === lastBatch) editor.setBreakpoints(reply.breakpoints);
        if (reply.status === "running") afterPainting(() => worker.post("drawn"));
        return draw(reply);
    }
  }

  byInstruction.addEventListener("change", () => send({ byInstruction: byInstruction.checked }));
  byId("show-editor", HTMLButtonElement).addEventListener("click", showEditor);
  suggestion.addEventListener("click", () => {
    workspace.update("chosen", { language: suggestion.value, convention: "", dialect: "" });
  });
  workspace.listen(follow);
  follow("opened");

  return {
    onKey: controls.onKey,
    /** The work, with all the input that its run has been given. */
    workSoFar() {
      const work = workOf(workspace.program());
      const separator = /(^|\n)$/.test(work.input) ? "" : "\n";
      return typed && !pendingLoad ? { ...work, input: work.input + separator + typed } : work;
    },
    convention: () => convention,
  };
}

/** @param {() => void} action */
function afterPainting(action) {
  requestAnimationFrame(() => setTimeout(action, REST_MILLISECONDS));
}
