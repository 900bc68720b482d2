// Work at rest: in the browser's storage, and in the fragment of a link, which no server sees.

/** @typedef {import("./protocol.js").Work} Work */
/** @typedef {"current" | "edited"} Shelf What was on show, and what was last typed into. */

/** More than a source file may hold. A short link can unpack to far more. */
const MOST_CHARACTERS = 32 << 20;

/**
 * @param {string} json
 * @returns {Work}
 */
function parseWork(json) {
  const { text, language, convention, dialect, input } = JSON.parse(json);
  const work = { text, language, convention, dialect, input };
  if (Object.values(work).every((value) => typeof value === "string")) return work;
  throw new Error("it holds no program");
}

/**
 * Returns false where the browser keeps nothing for this page, or has no room.
 * @param {Shelf} shelf
 * @param {Work} work
 */
export function keep(shelf, work) {
  try {
    localStorage.setItem(`callframe.${shelf}`, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

/** @param {Shelf} shelf */
export function kept(shelf) {
  try {
    return parseWork(localStorage.getItem(`callframe.${shelf}`) ?? "");
  } catch {
    return undefined;
  }
}

/** @param {Work} work */
export async function toFragment(work) {
  const packed = new Blob([JSON.stringify(work)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @param {string} fragment */
export async function fromFragment(fragment) {
  const binary = atob(fragment.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
  const reader = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let json = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    json += piece.value;
    if (json.length > MOST_CHARACTERS) throw new Error("it is too large");
  }
  return parseWork(json);
}
