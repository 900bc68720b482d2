// The program that is open. Every change to it goes through here, is saved, and is told to all who
// listen. Nothing that the user has written is replaced behind their back: where two versions meet,
// one goes on as a new program.

import { blankProgram, C, UNTITLED, workOf } from "./program.js";
import { allPrograms, asNew, dropUnsaved, isAllSaved, isUnsaved } from "./storage.js";
import { lastOpen, rememberOpen, store, storedProgram } from "./storage.js";
import { showTrouble } from "./trouble.js";

/** @import { Program } from "./program.js" */

/**
 * @typedef {"opened" | "typed" | "chosen" | "noted"} Change Another program is open; a key was
 *   pressed in a text; a menu has changed; or nothing has that a run would notice.
 * @typedef {ReturnType<typeof createWorkspace>} Workspace
 */

/** Fewer are soon typed again, and a copy of them would only clutter the list. */
const LINES_WORTH_KEEPING = 5;

export function createWorkspace() {
  const last = lastOpen();
  let program = last ?? blankProgram();
  /** What the storage held for it when this tab last looked. */
  let stored = storedProgram(program.id);
  /** @type {((change: Change) => void)[]} */
  const listeners = [];

  /** @param {Change} change */
  function announce(change, isInUse = true) {
    rememberOpen(program, isInUse);
    listeners.forEach((listener) => listener(change));
  }

  function save() {
    if (program.id) store(program);
    stored = storedProgram(program.id);
  }

  /**
   * Takes in what another tab has done to this program.
   * @returns {Change | undefined}
   */
  function catchUp() {
    const before = stored;
    const now = storedProgram(program.id);
    if (!before || JSON.stringify(now) === JSON.stringify(before)) return undefined;
    stored = now;
    if (!now) {
      showTrouble(`“${program.name}” was deleted in another tab. Type into it to keep it.`);
      program = { ...program, id: "" };
      return "noted";
    }
    const isRewritten = now.text !== before.text || now.ownConvention !== before.ownConvention;
    if (isRewritten || isUnsaved(program.id)) {
      dropUnsaved(program.id);
      program = asNew(program);
      save();
      showTrouble(`“${now.name}” was changed in another tab. This version is “${program.name}”.`);
      return "noted";
    }
    program = now;
    return runOf(now) === runOf(before) ? "noted" : "chosen";
  }

  /**
   * @param {Change} change
   * @param {Partial<Program>} changes
   */
  function update(change, changes) {
    catchUp();
    program = { ...program, ...changes, savedAt: Date.now() };
    save();
    announce(change);
  }

  /** @param {Program} other */
  function open(other) {
    program = other;
    stored = storedProgram(other.id);
    announce("opened");
  }

  /**
   * Opens it as one more of the user's programs.
   * @param {Program} other
   */
  function add(other) {
    program = asNew({ ...other, savedAt: Date.now() });
    save();
    announce("opened");
  }

  /**
   * Typing into an example or a link makes it one of the user's programs.
   * @param {Partial<Program>} changes
   * @param {boolean} isReplaced Whether next to nothing is left of the program's text.
   */
  function edit(changes, isReplaced = false) {
    catchUp();
    if (isReplaced) keepIfLost(program, changes.text ?? "");
    if (isReplaced && program.borrowedInput !== null) {
      // All this was for the text that is gone.
      program = {
        ...program,
        name: program.id ? program.name : UNTITLED,
        input: program.input === program.borrowedInput ? "" : program.input,
        convention: program.language === C ? program.convention : "",
        borrowedInput: null,
        compiledFrom: null,
      };
    }
    if (!program.id) program = asNew(program);
    update("typed", changes);
  }

  /** @param {string} ownConvention A file that the user has opened or picked. */
  function replaceConvention(ownConvention) {
    const changes = { ownConvention, hasTypedConvention: false };
    if (!program.hasTypedConvention || !program.id) return edit(changes);
    showTrouble(`The convention that you edited is kept with “${program.name}”, under Programs.`);
    add({ ...program, ...changes });
  }

  addEventListener("storage", () => {
    const change = catchUp();
    if (change) announce(change, false);
  });
  addEventListener("beforeunload", (event) => isAllSaved() || event.preventDefault());
  rememberOpen(program, true);
  return {
    open,
    add,
    update,
    edit,
    replaceConvention,
    program: () => program,
    isFirstVisit: last === undefined,
    listen: (/** @type {(change: Change) => void} */ listener) => listeners.push(listener),
  };
}

/**
 * Each key is saved at once, so pasting another program over one would be the end of it. A newer
 * version of the same one, pasted from an editor, leaves no copy.
 * @param {Program} program
 * @param {string} newText
 */
function keepIfLost(program, newText) {
  const linesOf = (/** @type {string} */ text) => text.match(/\S(.*\S)?/g) ?? [];
  const lines = linesOf(program.text);
  const remaining = new Set(linesOf(newText));
  const lost = lines.filter((line) => !remaining.has(line)).length;
  if (!program.hasTypedText || lost < Math.max(LINES_WORTH_KEEPING, lines.length / 3)) return;
  if (allPrograms().some(({ id, text }) => id !== program.id && text === program.text)) return;
  store(asNew({ ...program, name: `${program.name}, earlier`, starter: "" }));
}

/**
 * All that a run of it depends on.
 * @param {Program} program
 */
function runOf(program) {
  return JSON.stringify([workOf(program), program.breakpoints]);
}
