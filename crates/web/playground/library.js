// The list of the user's programs, and the ways to add to it: anew, from files, and by a lab.

import { button, byId, element, textButton } from "../view/dom.js";
import { ask } from "./engine.js";
import { download, fileName, readFiles } from "./files.js";
import { openLab, showHandout } from "./handout.js";
import { showEditor } from "./panels.js";
import { blankProgram } from "./program.js";
import { allPrograms, isUnsaved, latestProgram, remove, store } from "./storage.js";
import { showRefusal, showTrouble } from "./trouble.js";

/** @import { Language } from "../types.js" */
/** @import { Program } from "./program.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * @param {Workspace} workspace
 * @param {() => Language[]} languages None until callframe has loaded.
 */
export function startLibrary(workspace, languages) {
  const dialog = byId("library", HTMLDialogElement);
  const picker = byId("file", HTMLInputElement);

  /** @param {Program} program */
  const languageOf = (program) => languages().find(({ name }) => name === program.language);

  /** @param {Program} program */
  function downloadProgram(program) {
    const hasExtension = /\.[a-z]\w*$/i.test(program.name);
    const name = fileName(program.name, languageOf(program)?.extension ?? "txt");
    download(hasExtension ? program.name : name, program.text);
  }

  /** @param {Program} program */
  function rowOf(program) {
    const isOpen = program.id === workspace.program().id;
    // It may have been renamed since the list was drawn.
    const latest = () => latestProgram(program.id) ?? program;
    const name = element("input", { "aria-label": "Name", maxlength: "80", value: program.name });
    name.addEventListener("change", () => {
      const changes = { name: name.value.trim() || program.name };
      if (isOpen) workspace.update("noted", changes);
      else store({ ...latest(), ...changes });
    });

    function open() {
      workspace.open(latest());
      dialog.close();
    }

    function discard() {
      if (!confirm(`Delete ${name.value}? This cannot be undone.`)) return;
      remove(program.id);
      if (isOpen) workspace.open({ ...blankProgram(), language: program.language });
      draw();
    }

    const time = new Date(program.savedAt).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const when = isUnsaved(program.id) ? "not saved" : time;
    return element(
      "li",
      { "aria-current": String(isOpen) },
      name,
      element("span", { class: "quiet" }, `${languageOf(program)?.title ?? ""}, ${when}`),
      button(`Open ${program.name}`, open, "Open"),
      button(`Download ${program.name}`, () => downloadProgram(latest()), "Download"),
      button(`Delete ${program.name}`, discard, "Delete"),
    );
  }

  function draw() {
    byId("programs", HTMLElement).replaceChildren(...allPrograms().map(rowOf));
  }

  /** @param {File[]} files */
  async function openFiles(files) {
    dialog.close();
    const raw = await readFiles(files).catch((error) => {
      showTrouble(`These files cannot be opened: ${error.message}.`);
    });
    if (!raw) return;
    const opened = await ask({ open: raw }, "opened");
    if (opened.kind === "rejected") return showRefusal(opened);
    if (opened.lab) return showHandout(workspace, opened.lab);
    for (const { name, text, language } of opened.programs) {
      const found = { name, text, language: language ?? workspace.program().language };
      workspace.add({ ...blankProgram(), ...found });
    }
    if (opened.convention === null) return;
    workspace.replaceConvention(opened.convention);
    byId("own-convention-tab", HTMLButtonElement).click();
  }

  byId("show-library", HTMLButtonElement).addEventListener("click", () => {
    draw();
    dialog.showModal();
  });
  addEventListener("storage", () => dialog.open && draw());
  byId("new", HTMLButtonElement).addEventListener("click", () => {
    workspace.open({ ...blankProgram(), language: workspace.program().language });
    dialog.close();
    showEditor();
  });
  byId("download", HTMLButtonElement).addEventListener("click", () => {
    downloadProgram(workspace.program());
  });
  byId("open-file", HTMLButtonElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    openFiles([...(picker.files ?? [])]);
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  // Caught on its way down, before the editor pastes the file into the open program.
  addEventListener(
    "drop",
    (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      openFiles([...event.dataTransfer.files]);
    },
    { capture: true },
  );
  for (const { name, files } of BUILT_IN_LABS) {
    const start = () => {
      dialog.close();
      openLab(workspace, files);
    };
    byId("labs", HTMLElement).append(textButton(name, start));
  }
}
