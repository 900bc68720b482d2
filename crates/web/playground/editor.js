// CodeMirror, with breakpoints, the line that runs next, and errors at their places.

import { defaultKeymap, history, historyKeymap, insertTab, indentLess } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, StreamLanguage } from "@codemirror/language";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, keymap } from "@codemirror/view";
import { lineNumberMarkers, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { tokenAt } from "../view/tokens.js";

const C = StreamLanguage.define(c);
const ASSEMBLY = StreamLanguage.define({
  token(stream) {
    const { kind, text } = tokenAt(stream.string, stream.pos);
    stream.pos += text.length;
    return kind || null;
  },
});

const TINTS = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: "var(--quiet)" },
  { tag: [tags.number, tags.string], color: "var(--literal)" },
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

/**
 * @param {HTMLElement} parent
 * @param {{onEdit(): void, onBreakpoints(): void}} listeners Told only of what the user does.
 */
export function createEditor(parent, { onEdit, onBreakpoints }) {
  const [stops, next, language] = [lineMarks(BREAKPOINT), lineMarks(NEXT_LINE), new Compartment()];
  let isReplacing = false;

  const view = new EditorView({
    parent,
    extensions: [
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
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of((update) => update.docChanged && !isReplacing && onEdit()),
    ],
  });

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
    const [lines, { number }] = [new Set(breakpoints()), view.state.doc.lineAt(offset)];
    if (!lines.delete(number)) lines.add(number);
    setBreakpoints([...lines]);
    onBreakpoints();
    return true;
  }

  return {
    breakpoints,
    setBreakpoints,
    text: () => view.state.doc.toString(),

    /**
     * @param {string} text
     * @param {string} languageName
     */
    show(text, languageName) {
      view.dispatch({ effects: language.reconfigure(languageName === "c" ? C : ASSEMBLY) });
      if (text === view.state.doc.toString()) return;
      isReplacing = true;
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      view.dispatch({ changes, effects: [stops.set.of([]), EditorView.scrollIntoView(0)] });
      isReplacing = false;
    },

    /**
     * @param {number | undefined} line
     * @param {boolean} follows Whether to scroll to it.
     */
    markNext(line, follows) {
      view.dispatch({ effects: next.set.of(line ? [line] : []) });
      if (!line || !follows) return;
      const { from } = view.state.doc.line(line);
      view.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: 60 }) });
    },

    /**
     * @param {import("./protocol.js").Problem[]} problems
     * @param {"error" | "warning"} severity
     */
    markProblems(problems, severity) {
      const diagnostics = problems.flatMap(({ range, summary }) =>
        range ? [{ from: range[0], to: range[1], message: summary, severity }] : [],
      );
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },

    /** @param {[number, number]} range */
    select(range) {
      const [anchor, head] = range.map((offset) => Math.min(offset, view.state.doc.length));
      view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
      view.focus();
    },
  };
}
