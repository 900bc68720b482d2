// What stands under the columns: findings, the call tree, costs, and who does what.

import { element } from "./dom.js";

/**
 * @param {import("./data.js").Show} show
 * @param {HTMLElement} tree
 */
export function summaryView(show, tree) {
  const titles = show.columns.map((column) => column.heading.title);
  const reports = show.columns.flatMap(({ heading, reports }) =>
    reports.flatMap((text) => [element("h3", {}, heading.title), element("pre", {}, text)]),
  );
  const caveat = element("p", { class: "quiet" }, show.costsCaveat);
  return element(
    "div",
    { class: "summary" },
    ...(reports.length > 0 ? [card("reports", "Findings and faults", ...reports)] : []),
    card("calls", "Call tree", tree),
    card("costs", "Costs", rowTable(titles, show.costs), caveat),
    card("duties", "Who does what", rowTable(titles, show.duties)),
  );
}

/**
 * @param {string} kind
 * @param {string} title
 * @param {...Node} contents
 */
function card(kind, title, ...contents) {
  const attributes = { class: `card ${kind}`, "aria-label": title };
  return element("section", attributes, element("h2", {}, title), ...contents);
}

/**
 * @param {string[]} titles
 * @param {import("./data.js").Row[]} rows
 */
function rowTable(titles, rows) {
  const head = titles.map((title) => element("th", { scope: "col" }, title));
  const body = rows.map(({ label, cells }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, label),
      ...cells.map((cell) => element("td", {}, cell)),
    ),
  );
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, element("td", {}), ...head)),
    element("tbody", {}, ...body),
  );
}
