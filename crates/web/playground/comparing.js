// A place for a comparison. Only the latest one asked for is worked on, and it can be cancelled.

import { comparisonView, usualChoices } from "../view/comparison.js";
import { element, textButton } from "../view/dom.js";
import { TYPING_PAUSE_MILLISECONDS } from "./bench.js";
import { ask, latestOnly } from "./engine.js";
import { reportView } from "./panels.js";

/** @import { ComparisonData, Refusal, Request } from "../types.js" */

/** Keys that are pressed in these are theirs. */
const FIELDS = "select, textarea, dialog, .cm-editor";

/**
 * @param {HTMLElement} root
 * @param {object} options
 * @param {() => Request} options.request
 * @param {(result: ComparisonData | Refusal) => void} [options.onResult]
 * @param {boolean} [options.marksChanges]
 */
export function createComparisonPane(root, { request, onResult, marksChanges }) {
  const newSignal = latestOnly();
  const choices = usualChoices();
  const progress = element("div", { class: "progress" });
  const result = element("div", {});
  root.append(progress, result);
  /** @type {ReturnType<typeof comparisonView> | undefined} */
  let view;
  /** Those of `view`. */
  let stops = "";
  /** The request that is on show or under way. */
  let asked = "";

  /** @param {...(Node | string)} contents Nothing once the result is up to date. */
  function showProgress(...contents) {
    progress.replaceChildren(...contents);
    result.inert = contents.length > 0;
  }

  function cancel() {
    if (!result.inert) return;
    newSignal();
    asked = "";
    showProgress(
      "Cancelled.",
      textButton("Compare again", () => refresh(false)),
    );
  }

  /** @param {ComparisonData} data */
  function show(data) {
    // Where only the convention has changed, the reader stays at the same place in the run.
    const newStops = JSON.stringify(data.stops.map((stop) => stop.label));
    const stop = view && newStops === stops ? view.stop() : data.openingStop;
    view = comparisonView(data, choices, { marksChanges });
    stops = newStops;
    result.replaceChildren(view.root);
    view.go(stop);
  }

  /** @param {boolean} isTyping Whether more changes are likely to follow at once. */
  async function refresh(isTyping) {
    const wanted = request();
    if (JSON.stringify(wanted) === asked) return;
    asked = JSON.stringify(wanted);
    const signal = newSignal();
    showProgress("Comparing…", textButton("Cancel", cancel));
    if (isTyping) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MILLISECONDS));
    if (signal.aborted) return;

    const reply = await ask(wanted, "compared", signal);
    showProgress();
    if (reply.kind === "compared") {
      show(reply);
    } else if (reply.isInConvention && onResult) {
      showProgress("The convention has errors.");
    } else {
      view = undefined;
      result.replaceChildren(...reply.errors.map((error) => reportView(error.report)));
    }
    onResult?.(reply);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isInField = event.target instanceof Element && event.target.closest(FIELDS);
    if (!isInField && !result.inert) view?.onKey(event);
  }
  return { refresh, cancel, onKey };
}
