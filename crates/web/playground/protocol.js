// What the page and the WebAssembly module say to each other. See `src/playground.rs`.

/**
 * @typedef {{text: string, language: string, convention: string, dialect: string, input: string}} Work
 * @typedef {"step" | "over" | "out" | "continue"} Stride
 *
 * @typedef {"catalog" | "view" | "pause" | "endInput"
 *   | {load: Work} | {compare: Work} | {run: number}
 *   | {forward: Stride} | {backward: Stride} | {toStep: number} | {toCause: number}
 *   | {toLastWrite: string} | {toggleWatch: string} | {type: string}
 *   | {breakpoints: number[]} | {byInstruction: boolean}} Request
 *
 * @typedef {{name: string, title: string, conventions: string[], dialects: string[]}} Language
 * @typedef {{language: string, convention: string, text: string}} Version
 * @typedef {{name: string, about: string, input: string, versions: Version[]}} Example
 * @typedef {{languages: Language[], examples: Example[]}} Catalog
 *
 * @typedef {{report: string, summary: string, range: [number, number] | null}} Problem
 * @typedef {{file: number, number: number}} Line
 * @typedef {{name: string, value: number, shown: string, is_changed: boolean}} NamedWord
 * @typedef {{rule: string, message: string, line: Line | null, report: string}} Finding
 *
 * @typedef {object} Snapshot See `Snapshot` in the `suite` crate.
 * @property {string} status
 * @property {string} message
 * @property {string | null} fault
 * @property {number} step
 * @property {number} furthest
 * @property {Line | null} line
 * @property {{address: string, text: string, is_next: boolean}[]} instructions
 * @property {NamedWord[]} registers
 * @property {NamedWord[]} data
 * @property {NamedWord[]} watches
 * @property {{stream: string, text: string}[]} console
 * @property {number} console_dropped
 * @property {Finding[]} findings
 * @property {Line[]} breakpoints
 *
 * @typedef {({kind: "catalog"} & Catalog)
 *   | {kind: "loaded", heading: import("../view/data.js").Heading, warnings: Problem[]}
 *   | {kind: "rejected" | "notCompared", errors: Problem[]}
 *   | {kind: "compared", show: import("../view/data.js").Show}
 *   | {kind: "progress", isRunning: boolean}
 *   | {kind: "view", reel: import("../view/data.js").Reel, snapshot: Snapshot}
 *   | {kind: "refused" | "crashed", reason: string}} Reply
 */

export {};
