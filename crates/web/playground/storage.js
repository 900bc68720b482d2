// The user's programs in the browser's storage. Each has a key of its own, so that saving one can
// never undo what another tab has saved.

import { parseProgram } from "./program.js";

/** @import { Program } from "./program.js" */

const PREFIX = "callframe.program.";
/** What is open: in this tab's storage for a reload, and in the shared one for a new visit. */
const OPEN = "callframe.open";
// Where version 0.1 kept what was last typed into, and what was on show.
const RELEASED_EDITED = "callframe.edited";
const RELEASED_CURRENT = "callframe.current";

/**
 * A browser may keep nothing for this page, or have no room; and what it holds may be damaged.
 * @template Result
 * @param {() => Result} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** @param {string} key */
function read(key) {
  return attempt(() => parseProgram(localStorage.getItem(key) ?? ""));
}

/** @param {string} id */
export function storedProgram(id) {
  return read(PREFIX + id);
}

/** The latest first. */
export function storedPrograms() {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const programs = keys.filter((key) => key.startsWith(PREFIX)).flatMap((key) => read(key) ?? []);
  return programs.sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * Returns whether it is kept.
 * @param {Program} program
 */
export function store(program) {
  return !!attempt(() => {
    localStorage.setItem(PREFIX + program.id, JSON.stringify(program));
    return true;
  });
}

/** @param {string} id */
export function remove(id) {
  attempt(() => localStorage.removeItem(PREFIX + id));
}

/**
 * The same program, with a key and a name that no other has.
 * @param {Program} program
 * @returns {Program}
 */
export function asNew(program) {
  const taken = new Set(storedPrograms().map((it) => it.name));
  let name = program.name;
  for (let number = 2; taken.has(name); number++) name = `${program.name} ${number}`;
  return { ...program, name, id: crypto.getRandomValues(new Uint32Array(2)).join("-") };
}

/** @param {Program} program */
export function rememberOpen(program) {
  // One of the user's own is found by its key; only an example or a link is kept here whole.
  const json = JSON.stringify(program.id ? { id: program.id, text: "" } : program);
  attempt(() => sessionStorage.setItem(OPEN, json));
  attempt(() => localStorage.setItem(OPEN, json));
}

export function lastOpen() {
  const released = adoptReleasedWork();
  if (released) return released;
  const last = attempt(() => parseProgram(sessionStorage.getItem(OPEN) ?? "")) ?? read(OPEN);
  return last?.id ? storedProgram(last.id) : last;
}

/** Moves the work of version 0.1 into the list, and returns what it had on show. */
function adoptReleasedWork() {
  const edited = read(RELEASED_EDITED);
  const current = read(RELEASED_CURRENT);
  const isSame = edited?.text === current?.text;
  if (edited && !isSame) adopt(edited, "your latest edit", [RELEASED_EDITED]);
  const keys = isSame ? [RELEASED_CURRENT, RELEASED_EDITED] : [RELEASED_CURRENT];
  return current && adopt(current, "your earlier work", keys);
}

/**
 * @param {Program} found
 * @param {string} name
 * @param {string[]} keys Where it was.
 */
function adopt(found, name, keys) {
  const program = asNew({ ...found, name, borrowedInput: found.input, savedAt: Date.now() });
  if (store(program)) keys.forEach((key) => localStorage.removeItem(key));
  return program;
}
