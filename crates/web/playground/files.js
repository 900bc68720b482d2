// Files to and from the user's computer.

import { strToU8, unzipSync, zipSync } from "fflate";
import { element } from "../view/dom.js";

/** @import { RawFile, TextFile } from "../types.js" */

/** For all that is opened at once. The browser would not store more. */
const MOST_BYTES = 4 << 20;

/**
 * A zip gives the files in it.
 * @param {File[]} files
 * @returns {Promise<RawFile[]>}
 */
export async function readFiles(files) {
  let room = MOST_BYTES;
  /** @type {(name: string, size: number) => void} */
  function reserve(name, size) {
    room -= size;
    if (room < 0) throw new Error(`with ${name}, these files are over ${MOST_BYTES >> 20} MiB`);
  }

  /** @param {import("fflate").UnzipFileInfo} entry */
  function filter({ name, originalSize }) {
    const isClutter = /\/$|(^|\/)(\.|__MACOSX)/.test(name);
    if (!isClutter) reserve(name, originalSize);
    return !isClutter;
  }

  /** @type {[string, Uint8Array][]} */
  const contents = [];
  for (const file of files) {
    reserve(file.name, file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (/\.zip$/i.test(file.name)) contents.push(...Object.entries(unzipSync(bytes, { filter })));
    else contents.push([file.name, bytes]);
  }
  return contents.map(([name, bytes]) => ({ name, bytes: [...bytes] }));
}

/**
 * A name that needs no quotes on a command line: "Recursion, MIPS o32" gives `recursion-mips-o32.s`.
 * @param {string} title
 * @param {string} extension
 */
export function fileName(title, extension) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? ["program"];
  return `${words.join("-")}.${extension}`;
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
}

/**
 * @param {string} name
 * @param {TextFile[]} files
 */
export function downloadZip(name, files) {
  const entries = files.map((file) => [file.name, strToU8(file.text)]);
  download(fileName(name, "zip"), new Uint8Array(zipSync(Object.fromEntries(entries))));
}
