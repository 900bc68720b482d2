// The shapes of what the Rust side sends, and the unpacking of its reels.

/**
 * @typedef {object} Heading
 * @property {string} title
 * @property {string} machine
 * @property {boolean} addressesRise
 * @property {{name: string, text: string}[]} files
 * @property {number | null} cFile
 *
 * @typedef {object} Reel See `src/reel.rs`.
 * @property {string[]} texts
 * @property {[number[], number][]} words
 * @property {[number | null, number, number[], number[]][]} frames
 * @property {[number, number[], number, number | null, number[]][]} moments
 *
 * @typedef {{heading: Heading, reel: Reel, cutAt: number | null, reports: string[]}} Film
 * @typedef {{label: string, call: number | null, moments: (number | null)[]}} Stop
 * @typedef {{title: string, result: string | null, depth: number, stops: [number, number]}} Call
 * @typedef {{label: string, cells: string[]}} Row
 *
 * @typedef {object} Show
 * @property {string} headline
 * @property {boolean} agree
 * @property {{text: string, stop: number | null}[]} notices
 * @property {Film[]} columns
 * @property {Stop[]} stops
 * @property {Call[]} calls
 * @property {number} openingStop
 * @property {Row[]} costs
 * @property {string} costsCaveat
 * @property {Row[]} duties
 *
 * @typedef {ReturnType<typeof wordOf>} Word
 * @typedef {{title: string, slots: Word[], registers: Word[]}} Frame
 * @typedef {ReturnType<typeof sceneOf>} Scene
 */

/**
 * @param {Reel} reel
 * @param {number} moment
 */
export function sceneOf(reel, moment) {
  const [steps, [file, line, cLine], hiddenFrames, innermost, texts] = reel.moments[moment];
  const [freePointers, output, caption] = texts.map((id) => reel.texts[id]);
  /** @type {Frame[]} Oldest first. */
  const frames = [];
  for (let id = innermost; id !== null; id = reel.frames[id][0]) {
    const [, title, slots, registers] = reel.frames[id];
    frames.unshift({
      title: reel.texts[title],
      slots: slots.map((word) => wordOf(reel, word)),
      registers: registers.map((word) => wordOf(reel, word)),
    });
  }
  return { steps, file, line, cLine, hiddenFrames, frames, freePointers, output, caption };
}

/**
 * @param {Reel} reel
 * @param {number} id
 */
function wordOf(reel, id) {
  const [ids, skipped] = reel.words[id];
  const texts = ids.map((text) => reel.texts[text]);
  const [address, offset, role, label, shortLabel, value, pointers, pointsAt] = texts;
  return { address, offset, role, label, shortLabel, value, pointers, pointsAt, skipped };
}
