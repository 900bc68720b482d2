// A program with all that goes with it, and the reading of one that was stored or sent.

/** @import { TextFile, Work } from "../types.js" */

/**
 * @typedef {object} Details
 * @property {string} id Its key among the user's programs. An example or a link has none until it
 *   is edited.
 * @property {string} name
 * @property {number[]} breakpoints
 * @property {string | null} borrowedInput The input that came with an example or a link.
 * @property {boolean} hasTypedText Whether its text is to be found nowhere else.
 * @property {boolean} hasTypedConvention The same for its own convention.
 * @property {CSource | null} compiledFrom
 * @property {string} starter For an answer to a lab: the lab and the starter that it began from.
 * @property {number} savedAt
 *
 * @typedef {{id: string, name: string, text: string, convention: string}} CSource
 * @typedef {Work & Details} Program
 */

export const C = "c";
export const OWN_CONVENTION = "own";
export const UNTITLED = "untitled";

/** @returns {Program} */
export function blankProgram() {
  return {
    id: "",
    name: UNTITLED,
    text: "",
    language: C,
    convention: "",
    ownConvention: "",
    dialect: "",
    input: "",
    lab: [],
    case: "",
    breakpoints: [],
    borrowedInput: null,
    hasTypedText: false,
    hasTypedConvention: false,
    compiledFrom: null,
    starter: "",
    savedAt: 0,
  };
}

/**
 * @param {Work} program
 * @returns {Work}
 */
export function workOf(program) {
  const { text, language, convention, ownConvention, dialect, input, lab } = program;
  return { text, language, convention, ownConvention, dialect, input, lab, case: program.case };
}

/**
 * Anyone can write a link, so nothing is taken on trust.
 * @param {string} json
 * @returns {Program}
 */
export function parseProgram(json) {
  const found = JSON.parse(json);
  const program = { ...blankProgram(), ...found };
  const { id, name, language, convention, ownConvention, dialect, input } = program;
  const texts = [found.text, id, name, language, convention, ownConvention, dialect, input];
  const isWhole =
    [...texts, program.case, program.starter].every(isText) &&
    program.breakpoints.every(Number.isSafeInteger) &&
    program.lab.every((/** @type {TextFile} */ file) => isText(file.name) && isText(file.text));
  if (!isWhole) throw new Error("it holds no program");
  // Version 0.1 gave programs no names, and took each word of the input as a line.
  if (found.name === undefined) program.input = input.trim().split(/\s+/).join("\n");
  return program;
}

/** @param {unknown} value */
function isText(value) {
  return typeof value === "string";
}
