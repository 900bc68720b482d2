// Starts the playground's parts, and switches between its tabs.
//
// The editor and the user's programs need no WebAssembly, so they work while that is on its way.

import { byId, setPressed } from "../view/dom.js";
import { roleLegend } from "../view/rows.js";
import { startTheme } from "../view/theme.js";
import { createBench } from "./bench.js";
import { createComparisonPane } from "./comparing.js";
import { createConventionTab } from "./convention.js";
import { ask } from "./engine.js";
import { startLabPanel } from "./lab.js";
import { startLibrary } from "./library.js";
import { startLinks } from "./links.js";
import { startMenus, startToolbar } from "./toolbar.js";
import { showRefusal } from "./trouble.js";
import { createWorkspace } from "./workspace.js";

/** @import { Language } from "../types.js" */

/**
 * @typedef {object} Tab
 * @property {(event: KeyboardEvent) => void} onKey
 * @property {(isTyping: boolean) => void} [refresh] Brings it up to date, while it is on show.
 * @property {() => void} [cancel]
 * @property {() => void} [onOpened] Another program is open, whichever tab is on show.
 */

byId("settings", HTMLElement).append(startTheme());
byId("hints", HTMLElement).before(roleLegend());

/** @type {Language[]} */
let languages = [];
const workspace = createWorkspace();
const bench = createBench(
  workspace,
  () => languages,
  () => tabs.get(shown)?.refresh?.(false),
);
startLabPanel(workspace);
startToolbar(workspace);
startLibrary(workspace, () => languages);
startLinks(workspace);

/** @type {Map<string, Tab>} By the id of its panel. */
const tabs = new Map();
let shown = "bench";

/**
 * @param {string} id
 * @param {Tab} tab
 */
function addTab(id, tab) {
  tabs.set(id, tab);
  const opener = byId(`${id}-tab`, HTMLButtonElement);
  opener.disabled = false;
  opener.addEventListener("click", () => {
    if (id !== shown) tabs.get(shown)?.cancel?.();
    shown = id;
    for (const other of tabs.keys()) {
      byId(other, HTMLElement).hidden = other !== id;
      setPressed(byId(`${other}-tab`, HTMLElement), other === id);
    }
    tab.refresh?.(false);
  });
}

addTab("bench", bench);
addTab(
  "compared",
  createComparisonPane(byId("compared", HTMLElement), {
    request: () => ({ compare: bench.workSoFar() }),
  }),
);
document.addEventListener("keydown", (event) => tabs.get(shown)?.onKey(event));
workspace.listen((change) => {
  if (change === "opened") tabs.forEach((tab) => tab.onOpened?.());
  if (change !== "noted") tabs.get(shown)?.refresh?.(change === "typed");
});

ask("catalog", "catalog").then((catalog) => {
  if (catalog.kind === "rejected") return showRefusal(catalog);
  languages = catalog.languages;
  startMenus(workspace, catalog);
  addTab("own-convention", createConventionTab(workspace, bench, catalog));
});
