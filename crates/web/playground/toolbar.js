// The name of the open program, and the menus and the input that go with it.

import { byId, setPressed } from "../view/dom.js";
import { entryOf, fillMenu } from "./menu.js";
import { C, OWN_CONVENTION } from "./program.js";
import { isAllSaved } from "./storage.js";
import { createVersions } from "./versions.js";

/** @import { Catalog } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

const FIRST_EXAMPLE = "factorial";

/**
 * What works before callframe has loaded.
 * @param {Workspace} workspace
 */
export function startToolbar(workspace) {
  const input = byId("input", HTMLTextAreaElement);
  const fold = byId("show-settings", HTMLButtonElement);

  function draw() {
    const program = workspace.program();
    byId("name", HTMLElement).textContent = program.name;
    byId("unsaved", HTMLElement).hidden = isAllSaved();
    // A case brings its own input.
    byId("input-field", HTMLElement).hidden = program.case !== "";
    if (input.value !== program.input) input.value = program.input;
  }

  input.addEventListener("input", () => workspace.update("typed", { input: input.value }));
  fold.addEventListener("click", () => {
    setPressed(fold, byId("settings", HTMLElement).classList.toggle("unfolded"));
  });
  workspace.listen(draw);
  draw();
}

/**
 * @param {Workspace} workspace
 * @param {Catalog} catalog
 */
export function startMenus(workspace, catalog) {
  const { languages, examples } = catalog;
  const versions = createVersions(workspace, catalog);
  const [exampleMenu, languageMenu, conventionMenu, dialectMenu] = [
    "example",
    "language",
    "convention",
    "dialect",
  ].map((id) => byId(id, HTMLSelectElement));

  function draw() {
    const program = workspace.program();
    const language = languages.find(({ name }) => name === program.language) ?? languages[0];
    const conventions = language.conventions.map(entryOf);
    if (program.ownConvention) conventions.push([OWN_CONVENTION, "your own"]);
    if (language.name !== C && conventions.length > 1)
      conventions.unshift(["", "as the code looks"]);
    const dialects = [["", "usual"], ...language.dialects.map(entryOf)];
    const titles = languages.map(({ name, title }) => [name, title]);
    const abouts = examples.map(({ name, about }) => [name, `${name}: ${about}`]);

    // A lab settles these itself.
    const isFree = program.lab.length === 0;
    fillMenu(exampleMenu, [["", "choose…"], ...abouts], versions.currentExample()?.name ?? "");
    fillMenu(languageMenu, isFree ? titles : [], language.name);
    fillMenu(conventionMenu, isFree ? conventions : [], program.convention);
    fillMenu(dialectMenu, isFree ? dialects : [], program.dialect);
  }

  /** @param {string} name */
  async function openExample(name) {
    const example = examples.find((it) => it.name === name);
    if (example) await versions.openExample(example, workspace.program());
    draw();
  }

  exampleMenu.addEventListener("change", () => openExample(exampleMenu.value));
  languageMenu.addEventListener("change", () => {
    // C that is being stepped under one of this machine's conventions is shown as that code.
    const language = languages.find(({ name }) => name === languageMenu.value);
    const kept = language?.conventions.find((it) => it === workspace.program().convention);
    const convention = workspace.program().language === C ? (kept ?? "") : "";
    versions.switchTo({ language: languageMenu.value, convention }).then(draw);
  });
  conventionMenu.addEventListener("change", () => {
    versions
      .switchTo({ language: languageMenu.value, convention: conventionMenu.value })
      .then(draw);
  });
  dialectMenu.addEventListener("change", () => {
    workspace.update("chosen", { dialect: dialectMenu.value });
  });
  workspace.listen(draw);
  draw();

  const { id, text, input } = workspace.program();
  if (!id && !text && !input && workspace.isFirstVisit) openExample(FIRST_EXAMPLE);
}
