// The panel under an answer to a lab: checking the cases, and stepping into one.

import { button, byId, element } from "../view/dom.js";
import { ask, latestOnly } from "./engine.js";
import { showHandout } from "./handout.js";
import { entryOf, fillMenu } from "./menu.js";
import { reportView, showRun } from "./panels.js";
import { workOf } from "./program.js";
import { showRefusal } from "./trouble.js";

/** @import { CaseResult, Handout, LabResult } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

/** @param {Workspace} workspace */
export function startLabPanel(workspace) {
  const panel = byId("lab", HTMLElement);
  const results = byId("results", HTMLElement);
  const score = byId("score", HTMLElement);
  const caseMenu = byId("case", HTMLSelectElement);
  const newReading = latestOnly();
  const newCheck = latestOnly();
  /** @type {Handout | undefined} That of the open program. */
  let current;

  async function readLab() {
    const { lab } = workspace.program();
    const signal = newReading();
    current = undefined;
    panel.hidden = true;
    if (lab.length === 0) return;
    const reply = await ask({ openLab: lab }, "lab", signal);
    if (reply.kind === "rejected") return showRefusal(reply);
    current = reply;
    panel.hidden = false;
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
        // The run tells it all again, and needs the room.
        results.querySelectorAll("details").forEach((it) => (it.open = false));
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
    if (current) showHandout(workspace, current);
  });
  readLab();
}
