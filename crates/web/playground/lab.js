// A lab: picking a machine, checking the cases, and stepping into one.

import { button, byId, element, textButton } from "../view/dom.js";
import { ask, latestOnly } from "./engine.js";
import { downloadZip } from "./files.js";
import { showMarkdown } from "./markdown.js";
import { entryOf, fillMenu } from "./menu.js";
import { reportView, showRun } from "./panels.js";
import { blankProgram, workOf } from "./program.js";
import { storedPrograms } from "./storage.js";
import { showRefusal } from "./trouble.js";

/** @import { CaseResult, Handout, LabResult, Starter, TextFile } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * Returns the function that opens a lab's files.
 * @param {Workspace} workspace
 */
export function startLabs(workspace) {
  const [panel, results] = [byId("lab", HTMLElement), byId("results", HTMLElement)];
  const [score, caseMenu] = [byId("score", HTMLElement), byId("case", HTMLSelectElement)];
  const dialog = byId("handout", HTMLDialogElement);
  const [newReading, newCheck] = [latestOnly(), latestOnly()];
  /** @type {Handout | undefined} That of the open program. */
  let current;

  /** @param {Handout} handout */
  function showHandout(handout) {
    byId("handout-name", HTMLElement).textContent = handout.name;
    const instructions = byId("instructions-text", HTMLElement);
    showMarkdown(instructions, handout.instructions);
    const heading = instructions.firstElementChild;
    if (heading?.textContent === handout.name) heading.remove();
    const choices = handout.starters.map((it) => textButton(it.title, () => begin(handout, it)));
    byId("starters", HTMLElement).replaceChildren(...choices);
    byId("download-lab", HTMLElement).onclick = () => downloadZip(handout.name, handout.files);
    dialog.showModal();
  }

  /**
   * Goes on with the student's answer for this machine, if there is one.
   * @param {Handout} handout
   * @param {Starter} starter
   */
  function begin({ name: lab, files, cases }, { title, language, text }) {
    const starter = `${lab}, ${title}`;
    const answer = storedPrograms().find((it) => it.starter === starter);
    // The teacher may have mended the lab since the answer was begun.
    const latest = { lab: files, case: cases[0] ?? "" };
    if (answer) {
      workspace.open({ ...answer, ...latest });
      workspace.update("noted", {});
    } else {
      workspace.add({ ...blankProgram(), name: starter, starter, language, text, ...latest });
    }
    dialog.close();
  }

  async function readLab() {
    const { lab } = workspace.program();
    const signal = newReading();
    [current, panel.hidden] = [undefined, true];
    if (lab.length === 0) return;
    const reply = await ask({ openLab: lab }, "lab", signal);
    if (reply.kind === "rejected") return showRefusal(reply);
    [current, panel.hidden] = [reply, false];
    byId("lab-name", HTMLElement).textContent = reply.name;
    drawCaseMenu();
  }

  function drawCaseMenu() {
    const cases = current?.cases.map(entryOf) ?? [];
    fillMenu(caseMenu, [...cases, ["", "the whole program"]], workspace.program().case);
  }

  async function check() {
    score.textContent = "checking…";
    const reply = await ask({ grade: workOf(workspace.program()) }, "graded", newCheck());
    results.classList.remove("stale");
    if (reply.kind === "graded") return showResults(reply);
    score.textContent = "the program has errors";
    results.replaceChildren();
  }

  /** @param {LabResult} result */
  function showResults({ cases, error, convention }) {
    const passed = cases.filter((it) => it.hasPassed).length;
    score.textContent = `${passed} of ${cases.length} cases pass`;
    if (error) return results.replaceChildren(reportView(error));

    /** @param {CaseResult} result */
    function caseView({ name, hasPassed, explanation }) {
      if (hasPassed) return element("p", { class: "passed" }, name);
      const step = () => {
        workspace.update("chosen", { convention, case: name });
        showRun();
      };
      const report = reportView(explanation, button(`Step into ${name}`, step, "Step into it"));
      return element("details", { class: "failed" }, element("summary", {}, name), report);
    }
    const failedFirst = cases.toSorted((a, b) => Number(a.hasPassed) - Number(b.hasPassed));
    results.replaceChildren(...failedFirst.map(caseView));
    results.querySelector("details")?.setAttribute("open", "");
  }

  workspace.listen((change) => {
    drawCaseMenu();
    if (change === "noted" || change === "chosen") return;
    newCheck();
    score.textContent = "";
    results.classList.add("stale");
    if (change === "typed") return;
    results.replaceChildren();
    readLab();
  });
  caseMenu.addEventListener("change", () => workspace.update("chosen", { case: caseMenu.value }));
  byId("check", HTMLButtonElement).addEventListener("click", check);
  byId("show-handout", HTMLButtonElement).addEventListener("click", () => {
    if (current) showHandout(current);
  });
  readLab();

  /** @param {TextFile[]} files */
  return async (files) => {
    const reply = await ask({ openLab: files }, "lab");
    if (reply.kind === "rejected") showRefusal(reply);
    else showHandout(reply);
  };
}
