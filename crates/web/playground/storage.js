// The user's programs in the browser's storage. Each has a key of its own, so that saving one can
// never undo what another tab has saved. One that the browser refuses is held until the page closes.

import { parseProgram } from "./program.js";

/** @import { Program } from "./program.js" */

const PREFIX = "callframe.program.";
/** What is open: in this tab's storage for a reload, and in the shared one for a new visit. */
const OPEN = "callframe.open";
// Where version 0.1 kept what was last typed into, and what was on show.
const RELEASED_EDITED = "callframe.edited";
const RELEASED_CURRENT = "callframe.current";

/** @type {Map<string, Program>} Those that the browser has refused, by id. */
const unsaved = new Map();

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

/**
 * As other tabs see it.
 * @param {string} id
 */
export function storedProgram(id) {
  return read(PREFIX + id);
}

/** @param {string} id */
export function latestProgram(id) {
  return unsaved.get(id) ?? storedProgram(id);
}

/** The latest first. */
export function allPrograms() {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  const programs = [...new Set([...ids, ...unsaved.keys()])].flatMap(
    (id) => latestProgram(id) ?? [],
  );
  return programs.sort((a, b) => b.savedAt - a.savedAt);
}

/** @param {Program} program */
export function store(program) {
  unsaved.set(program.id, program);
  attempt(() => {
    localStorage.setItem(PREFIX + program.id, JSON.stringify(program));
    unsaved.delete(program.id);
  });
}

/** @param {string} id */
export const isUnsaved = (id) => unsaved.has(id);

export const isAllSaved = () => unsaved.size === 0;

/**
 * Leaves the version that is stored, if there is one.
 * @param {string} id
 */
export function dropUnsaved(id) {
  unsaved.delete(id);
}

/** @param {string} id */
export function remove(id) {
  dropUnsaved(id);
  attempt(() => localStorage.removeItem(PREFIX + id));
}

/**
 * The same program, with a key and a name that no other has.
 * @param {Program} program
 * @returns {Program}
 */
export function asNew(program) {
  const taken = new Set(allPrograms().map((it) => it.name));
  let name = program.name;
  for (let number = 2; taken.has(name); number++) name = `${program.name} ${number}`;
  return { ...program, name, id: crypto.getRandomValues(new Uint32Array(2)).join("-") };
}

/**
 * @param {Program} program
 * @param {boolean} isInUse A tab that only follows another has no say in what a new visit opens.
 */
export function rememberOpen(program, isInUse) {
  // One of the user's own is found by its key; only an example or a link is kept here whole.
  const json = JSON.stringify(program.id ? { id: program.id, text: "" } : program);
  attempt(() => sessionStorage.setItem(OPEN, json));
  if (isInUse) attempt(() => localStorage.setItem(OPEN, json));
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
  const details = { name, borrowedInput: found.input, hasTypedText: true, savedAt: Date.now() };
  const program = asNew({ ...found, ...details });
  store(program);
  if (!isUnsaved(program.id)) keys.forEach((key) => localStorage.removeItem(key));
  return program;
}
