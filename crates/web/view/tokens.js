// Just enough of all four assembly languages to tint them. Only the assemblers really read them.

/** @type {[kind: string, pattern: RegExp][]} */
const TOKENS = [
  // After NandGame's semicolon comes a jump, not a comment.
  ["comment", /(?:#|\/\/|;(?!\s*J(?:MP|EQ|NE|[LG][TE])\s*(?:$|#))).*/y],
  ["string", /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)'/y],
  ["labelName", /[\w.$]+:/y],
  ["number", /\d\w*/y],
  ["", /[\w.$]+|\s+|./suy],
];

/**
 * The kind and the text of the token that starts at `start`.
 * @param {string} line
 * @param {number} start
 */
export function tokenAt(line, start) {
  for (const [kind, pattern] of TOKENS) {
    pattern.lastIndex = start;
    const found = pattern.exec(line);
    if (found) return { kind, text: found[0] };
  }
  return { kind: "", text: line.slice(start) };
}
