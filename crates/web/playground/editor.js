// CodeMirror, with breakpoints, the line that runs next, and errors at their places.

import { defaultKeymap, history, historyKeymap, insertTab, indentLess } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, StreamLanguage } from "@codemirror/language";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, keymap } from "@codemirror/view";
import { lineNumberMarkers, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { ASSEMBLY_TOKENS, tokenAt } from "../view/tokens.js";

/** @import { Problem } from "../types.js" */

/** @type {Record<string, import("@codemirror/state").Extension | undefined>} */
const LANGUAGES = { c: StreamLanguage.define(c), toml: StreamLanguage.define(toml) };
const ASSEMBLY = StreamLanguage.define({
  token(stream) {
    const { kind, text } = tokenAt(ASSEMBLY_TOKENS, stream.string, stream.pos);
    stream.pos += text.length;
    return kind || null;
  },
});

const TINTS = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: "var(--quiet)" },
  { tag: [tags.number, tags.string, tags.atom], color: "var(--literal)" },
  { tag: [tags.labelName, tags.keyword, tags.typeName], color: "var(--accent)" },
]);

const BREAKPOINT = new (class extends GutterMarker {
  elementClass = "breakpoint";
})();
const NEXT_LINE = Decoration.line({ class: "next-line" });

/**
 * Marks on whole lines, which move with the text as it is edited.
 * @template {import("@codemirror/state").RangeValue} Mark
 * @param {Mark} mark
 */
function lineMarks(mark) {
  /** @type {import("@codemirror/state").StateEffectType<number[]>} */
  const set = StateEffect.define();
  /** @type {StateField<RangeSet<Mark>>} */
  const field = StateField.define({
    create: () => RangeSet.empty,
    update(marks, { effects, changes, newDoc }) {
      const lines = effects.find((effect) => effect.is(set))?.value;
      const known = lines?.filter((line) => line >= 1 && line <= newDoc.lines);
      const ranges = known?.map((line) => mark.range(newDoc.line(line).from));
      return ranges ? RangeSet.of(ranges, true) : marks.map(changes);
    },
  });
  return { set, field };
}

/** A change that deletes more than this share of a text replaces it. */
const REPLACING_SHARE = 0.9;

/**
 * @typedef {object} Listeners Told only of what the user does.
 * @property {(isReplaced: boolean) => void} onEdit
 * @property {() => void} [onBreakpoints] Without it, there are no breakpoints.
 */

/**
 * @param {HTMLElement} parent
 * @param {string} label
 * @param {Listeners} listeners
 */
export function createEditor(parent, label, { onEdit, onBreakpoints }) {
  const stops = lineMarks(BREAKPOINT);
  const next = lineMarks(NEXT_LINE);
  const language = new Compartment();
  const extensions = [
    [stops.field, lineNumberMarkers.from(stops.field)],
    [next.field, EditorView.decorations.from(next.field)],
    lineNumbers({ domEventHandlers: { mousedown: (_, line) => toggleAt(line.from) } }),
    [history(), bracketMatching(), syntaxHighlighting(TINTS), language.of([])],
    [indentUnit.of("    "), EditorState.tabSize.of(8)],
    keymap.of([
      // The page has this key for Run.
      { key: "Mod-Enter", run: () => true },
      { key: "Mod-b", run: ({ state }) => toggleAt(state.selection.main.head) },
      { key: "Tab", run: insertTab, shift: indentLess },
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
    ]),
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.updateListener.of(({ docChanged, changes }) => {
      if (!docChanged) return;
      let deleted = 0;
      changes.iterChangedRanges((from, to) => (deleted += to - from));
      onEdit(deleted > REPLACING_SHARE * changes.length);
    }),
  ];
  const view = new EditorView({ parent, extensions });

  function breakpoints() {
    const lines = [];
    for (const at = view.state.field(stops.field).iter(); at.value; at.next()) {
      lines.push(view.state.doc.lineAt(at.from).number);
    }
    return lines;
  }

  /** @param {number[]} lines */
  function setBreakpoints(lines) {
    view.dispatch({ effects: stops.set.of(lines) });
  }

  /** @param {number} offset */
  function toggleAt(offset) {
    if (!onBreakpoints) return false;
    const lines = new Set(breakpoints());
    const { number } = view.state.doc.lineAt(offset);
    if (!lines.delete(number)) lines.add(number);
    setBreakpoints([...lines]);
    onBreakpoints();
    return true;
  }

  /** @param {number} offset */
  const within = (offset) => Math.min(offset, view.state.doc.length);

  return {
    breakpoints,
    setBreakpoints,
    text: () => view.state.doc.toString(),

    /**
     * Starts on another text, with nothing to undo.
     * @param {string} doc
     */
    open(doc) {
      view.setState(EditorState.create({ doc, extensions }));
      view.scrollDOM.scrollTo(0, 0);
    },

    /** @param {string} name */
    setLanguage(name) {
      view.dispatch({ effects: language.reconfigure(LANGUAGES[name] ?? ASSEMBLY) });
    },

    /**
     * @param {number | null} line
     * @param {boolean} follows Whether to scroll to it. Only the editor scrolls, not the page.
     */
    markNext(line, follows) {
      view.dispatch({ effects: next.set.of(line ? [line] : []) });
      if (!line || !follows || line > view.state.doc.lines) return;
      const { top, height } = view.lineBlockAt(view.state.doc.line(line).from);
      const { scrollTop, clientHeight } = view.scrollDOM;
      if (top < scrollTop + height || top + 3 * height > scrollTop + clientHeight) {
        view.scrollDOM.scrollTop = top - clientHeight / 2;
      }
    },

    /**
     * @param {Problem[]} problems
     * @param {"error" | "warning"} severity
     */
    markProblems(problems, severity) {
      const diagnostics = problems.flatMap(({ range, summary: message }) =>
        range ? [{ from: within(range[0]), to: within(range[1]), message, severity }] : [],
      );
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },

    /** @param {[number, number]} range */
    select(range) {
      const [anchor, head] = range.map(within);
      view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
      view.focus();
    },
  };
}
