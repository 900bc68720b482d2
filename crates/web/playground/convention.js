// The user's own convention: its file, and what it does to the program beside the original.

import { byId, setPressed } from "../view/dom.js";
import { rowTable } from "../view/summary.js";
import { createComparisonPane } from "./comparing.js";
import { createEditor } from "./editor.js";
import { download } from "./files.js";
import { entryOf, fillMenu } from "./menu.js";
import { problemView } from "./panels.js";
import { C } from "./program.js";

/** @import { Catalog, ComparisonData, Refusal } from "../types.js" */
/** @import { Bench } from "./bench.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * @param {Workspace} workspace
 * @param {Bench} bench
 * @param {Catalog} catalog
 */
export function createConventionTab(workspace, bench, { templates, languages }) {
  const menu = byId("template", HTMLSelectElement);
  const errors = byId("convention-errors", HTMLElement);
  const costs = byId("convention-costs", HTMLElement);
  const editor = createEditor(byId("convention-editor", HTMLElement), "Convention", {
    onEdit: () => {
      const ownConvention = editor.text();
      workspace.edit({ ownConvention, hasTypedConvention: ownConvention !== "" });
    },
  });
  const pane = createComparisonPane(byId("convention-compared", HTMLElement), {
    request: () => ({
      compareWithOriginal: { ...bench.workSoFar(), ownConvention: editor.text() },
    }),
    onResult,
    marksChanges: true,
  });

  /** Two programs may have the same convention, but not the same things to undo. */
  let isOfOtherProgram = false;

  /** Those that the open program can follow. */
  function fittingTemplates() {
    const { language } = workspace.program();
    return templates.filter((template) => language === C || template.language === language);
  }

  /** Until the user edits it, the text follows the program's convention. */
  function wantedText() {
    const { ownConvention, convention, language } = workspace.program();
    const usual = languages.find(({ name }) => name === language)?.conventions[0];
    const fitting = fittingTemplates();
    const likeliest = [convention, language === C ? usual : bench.convention(), usual];
    const found = likeliest.flatMap((name) => fitting.filter((it) => it.name === name));
    return ownConvention || ([...found, ...fitting][0]?.text ?? "");
  }

  /** @param {ComparisonData | Refusal} result */
  function onResult(result) {
    const problems = "errors" in result && result.isInConvention ? result.errors : [];
    editor.markProblems(problems, "error");
    errors.replaceChildren(...problems.map((problem) => problemView(problem, editor.select)));
    costs.replaceChildren();
    if ("errors" in result) return;
    const titles = result.columns.map((column) => column.heading.title);
    const table = costs.appendChild(rowTable(titles, result.costs));
    result.costs.forEach(({ cells }, index) => {
      table.tBodies[0].rows[index].classList.toggle("differs", cells[0] !== cells.at(-1));
    });
  }

  /** @param {boolean} isTyping */
  function refresh(isTyping) {
    const fitting = fittingTemplates();
    byId("own-convention", HTMLElement).classList.toggle("settled", fitting.length === 0);
    byId("as-written", HTMLElement).hidden = workspace.program().language === C;
    if (fitting.length === 0) return;
    const isBeingCleared = isTyping && editor.text() === "" && !workspace.program().ownConvention;
    if (isOfOtherProgram || (editor.text() !== wantedText() && !isBeingCleared)) {
      isOfOtherProgram = false;
      editor.open(wantedText());
      editor.setLanguage("toml");
    }
    const base = /^extends\s*=\s*"(.*?)"/m.exec(editor.text())?.[1] ?? "";
    const entries = fitting.map(({ name }) => entryOf(name));
    fillMenu(menu, [["", "choose…"], ...entries], base);
    pane.refresh(isTyping);
  }

  menu.addEventListener("change", () => {
    const template = templates.find(({ name }) => name === menu.value);
    if (template) workspace.replaceConvention(template.text);
  });
  byId("download-convention", HTMLButtonElement).addEventListener("click", () => {
    download("convention.toml", editor.text());
  });
  const fold = byId("edit-convention", HTMLButtonElement);
  fold.addEventListener("click", () => {
    setPressed(fold, byId("convention-file", HTMLElement).classList.toggle("unfolded"));
  });
  return { ...pane, refresh, onOpened: () => (isOfOtherProgram = true) };
}
