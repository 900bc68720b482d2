// A lab's instructions, and the choice of a machine to answer it on.

import { byId, textButton } from "../view/dom.js";
import { ask } from "./engine.js";
import { downloadZip } from "./files.js";
import { showMarkdown } from "./markdown.js";
import { showEditor } from "./panels.js";
import { blankProgram } from "./program.js";
import { allPrograms } from "./storage.js";
import { showRefusal } from "./trouble.js";

/** @import { Handout, Starter, TextFile } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

const dialog = byId("handout", HTMLDialogElement);

/**
 * @param {Workspace} workspace
 * @param {TextFile[]} files
 */
export async function openLab(workspace, files) {
  const reply = await ask({ openLab: files }, "lab");
  if (reply.kind === "rejected") showRefusal(reply);
  else showHandout(workspace, reply);
}

/**
 * @param {Workspace} workspace
 * @param {Handout} handout
 */
export function showHandout(workspace, handout) {
  byId("handout-name", HTMLElement).textContent = handout.name;
  const instructions = byId("instructions-text", HTMLElement);
  showMarkdown(instructions, handout.instructions);
  const heading = instructions.firstElementChild;
  if (heading?.textContent === handout.name) heading.remove();
  const choices = handout.starters.map((it) =>
    textButton(it.title, () => begin(workspace, handout, it)),
  );
  byId("starters", HTMLElement).replaceChildren(...choices);
  byId("download-lab", HTMLElement).onclick = () => downloadZip(handout.name, handout.files);
  dialog.showModal();
}

/**
 * Goes on with the student's answer for this machine, if there is one.
 * @param {Workspace} workspace
 * @param {Handout} handout
 * @param {Starter} starter
 */
function begin(workspace, { name: lab, files, cases }, { title, language, text }) {
  const starter = `${lab}, ${title}`;
  const answer = allPrograms().find((it) => it.starter === starter);
  // The teacher may have mended the lab since the answer was begun.
  const latest = { lab: files, case: cases[0] ?? "" };
  if (answer) {
    workspace.open({ ...answer, ...latest });
    workspace.update("noted", {});
  } else {
    workspace.add({ ...blankProgram(), name: starter, starter, language, text, ...latest });
  }
  dialog.close();
  showEditor();
}
