// The page that `callframe compare --html` writes.

import { comparisonView } from "../view/comparison.js";
import { byId } from "../view/dom.js";
import { themeButton } from "../view/theme.js";

/** @type {import("../view/data.js").Show} */
const embedded = JSON.parse(byId("show", HTMLScriptElement).text);
const comparison = comparisonView(embedded, [themeButton()]);

document.title = embedded.headline;
document.body.append(comparison.root);
document.addEventListener("keydown", comparison.onKey);
comparison.open();
