// A program or a lab in the fragment of a link, which no server sees.

import { byId } from "../view/dom.js";
import { openLab } from "./handout.js";
import { blankProgram, parseProgram, workOf } from "./program.js";
import { showTrouble } from "./trouble.js";

/** @import { Program } from "./program.js" */
/** @import { Workspace } from "./workspace.js" */

/** More than a source file may hold. A short link can unpack to far more. */
const MOST_CHARACTERS = 32 << 20;
/** In a link to a lab alone, where the student is still to pick a machine. */
const NO_LANGUAGE = "";

/** @param {Workspace} workspace */
export function startLinks(workspace) {
  async function openLink() {
    const fragment = location.hash;
    if (!fragment) return;
    // From here on a reload brings back the user's edits, not the link's text.
    history.replaceState(null, "", location.pathname + location.search);
    const found = await fromFragment(fragment).catch(() => undefined);
    if (!found) {
      showTrouble("This link cannot be read. It may have been cut short when it was copied.");
    } else if (found.language === NO_LANGUAGE) {
      openLab(workspace, found.lab);
    } else {
      workspace.open({ ...blankProgram(), ...sharedPart(found), borrowedInput: found.input });
    }
  }

  byId("share", HTMLButtonElement).addEventListener("click", async () => {
    const program = workspace.program();
    const { lab } = program;
    const link = byId("link", HTMLInputElement);
    link.value = await linkTo(sharedPart(program));
    byId("lab-sharing", HTMLElement).hidden = lab.length === 0;
    byId("lab-link", HTMLInputElement).value = await linkTo({
      text: "",
      language: NO_LANGUAGE,
      lab,
    });
    byId("sharing", HTMLDialogElement).showModal();
    link.select();
  });
  addEventListener("hashchange", openLink);
  openLink();
}

/** @param {Program} program */
function sharedPart(program) {
  return { ...workOf(program), name: program.name, breakpoints: program.breakpoints };
}

/** @param {object} contents */
async function linkTo(contents) {
  const packed = new Blob([JSON.stringify(contents)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const fragment = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${fragment}`, location.href).href;
}

/** @param {string} fragment */
async function fromFragment(fragment) {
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
  return parseProgram(json);
}
