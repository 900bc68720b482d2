// Where the columns of a comparison stand: together at a stop, or apart, each at its own moment.

/** @import { ComparisonData, Stop } from "../types.js" */

/** @typedef {"call" | "statement" | "step"} Pace How far one move goes. */
/** @typedef {ReturnType<typeof createPosition>} Position */

/**
 * The paces that get anywhere in this comparison, the longest first.
 * @param {ComparisonData} data
 * @returns {Pace[]}
 */
export function pacesOf({ stops }) {
  /** @type {Pace[]} */
  const paces = ["call", "statement"];
  return [...paces.filter((pace) => stops.some((stop) => stop.kind === pace)), "step"];
}

/** @param {ComparisonData} data */
export function createPosition({ stops, columns }) {
  const lastStop = stops.length - 1;
  const lastMoments = columns.map((column) => column.table.moments.length - 1);
  /** While the columns are apart, the latest stop that the leading column has passed. */
  let stop = 0;
  let moments = columns.map(() => 0);
  let isApart = false;

  /** @param {number} target */
  function join(target) {
    stop = Math.max(0, Math.min(target, lastStop));
    isApart = false;
    const passed = stops.slice(0, stop + 1);
    moments = columns.map(
      (_, column) => passed.findLast((it) => it.moments[column] !== null)?.moments[column] ?? 0,
    );
  }

  /**
   * @param {number[]} moved The columns that take a step. The first leads.
   * @param {number} by
   */
  function step(moved, by) {
    for (const column of moved) {
      moments[column] = Math.max(0, Math.min(moments[column] + by, lastMoments[column]));
    }
    const [leader] = moved;
    stop = stops.findLastIndex((it) => (it.moments[leader] ?? Infinity) <= moments[leader]);
    isApart = moments.some((moment, column) => moment !== stops[stop].moments[column]);
  }

  /**
   * To the next or the previous stop of a pace.
   * @param {"call" | "statement"} pace
   * @param {number} by
   */
  function move(pace, by) {
    // A call is shown at its function's first statement, so each pace passes over the other's stops.
    const passed = pace === "call" ? "statement" : "call";
    let target = isApart && by < 0 ? stop : stop + by;
    while (stops[target]?.kind === passed) target += by;
    join(target);
  }

  /**
   * To the next stop that passes `test`, going round from the end to the start.
   * @param {(stop: Stop) => boolean} test
   */
  function seek(test) {
    const later = stops.findIndex((it, index) => index > stop && test(it));
    join(later >= 0 ? later : stops.findIndex(test));
  }

  /**
   * Why a column is not at the stop that the others are at; empty if it is.
   * @param {number} column
   */
  function absence(column) {
    if (isApart || stops[stop].moments[column] !== null) return "";
    const next = stops.findIndex((it, index) => index > stop && it.moments[column] !== null);
    const isPastCut = columns[column].cutAt !== null && next === lastStop;
    return isPastCut ? "cut before this" : `no such ${stops[stop].kind} in this run`;
  }

  return {
    join,
    step,
    move,
    seek,
    absence,
    stop: () => stop,
    moment: (/** @type {number} */ column) => moments[column],
    isApart: () => isApart,
    isAtStart: () => moments.every((moment) => moment === 0),
    isAtEnd: () => moments.every((moment, column) => moment === lastMoments[column]),
  };
}
