// The work on show: the editor's text with the menus above it, kept across reloads and shared by link.

import { byId, element } from "../view/dom.js";
import { fromFragment, keep, kept, toFragment } from "./storage.js";

/** @typedef {import("./protocol.js").Work} Work */

const FIRST_EXAMPLE = "factorial";
/** The values of the two entries of the menu of examples that are not examples. */
const [OWN, BLANK] = ["(own)", "(blank)"];

/**
 * @param {import("./protocol.js").Catalog} catalog
 * @param {ReturnType<typeof import("./editor.js").createEditor>} editor
 * @param {{onChange(): void, onTrouble(message: string): void}} listeners
 */
export function createDesk({ languages, examples }, editor, { onChange, onTrouble }) {
  const [exampleMenu, languageMenu, conventionMenu, dialectMenu] = [
    "example",
    "language",
    "convention",
    "dialect",
  ].map((id) => byId(id, HTMLSelectElement));
  const input = byId("input", HTMLInputElement);

  /** @returns {Work} */
  function work() {
    return {
      text: editor.text(),
      language: languageMenu.value,
      convention: conventionMenu.value,
      dialect: dialectMenu.value,
      input: input.value,
    };
  }

  /** @param {string} text */
  function exampleWith(text) {
    return examples.find((example) => example.versions.some((version) => version.text === text));
  }

  /** @param {Work} wanted */
  function show(wanted) {
    const language = languages.find(({ name }) => name === wanted.language) ?? languages[0];
    const { conventions, dialects } = language;
    const titles = languages.map(({ name, title }) => [name, title]);
    fill(languageMenu, titles, language.name);
    if (language.name === "c") {
      const usual = conventions[conventions.length - 1];
      fill(conventionMenu, conventions.map(named), wanted.convention || usual);
    } else {
      const choice = conventions.length > 1 ? [["", "as the code looks"]] : [];
      fill(conventionMenu, [...choice, ...conventions.map(named)], wanted.convention);
    }
    fill(dialectMenu, [["", "usual"], ...dialects.map(named)], wanted.dialect);
    input.value = wanted.input;
    editor.show(wanted.text, language.name);
    save();
    onChange();
  }

  /** @param {...import("./storage.js").Shelf} alsoOn */
  function save(...alsoOn) {
    const now = work();
    const isKept = [keep("current", now), ...alsoOn.map((shelf) => keep(shelf, now))];
    byId("unsaved", HTMLElement).hidden = isKept.every(Boolean);
    const entries = [
      [BLANK, "an empty program"],
      ...(kept("edited") ? [[OWN, "your latest edit"]] : []),
      ...examples.map(({ name, about }) => [name, `${name}: ${about}`]),
    ];
    fill(exampleMenu, entries, "");
    exampleMenu.value =
      exampleWith(now.text)?.name ?? (kept("edited")?.text === now.text ? OWN : "");
  }

  /**
   * The version of an example that suits the menus, if it has one.
   * @param {import("./protocol.js").Example | undefined} example
   * @param {Work} wanted
   */
  function versionOf(example, { language, convention }) {
    const suited = example?.versions.filter((version) => version.language === language);
    const version = suited?.find((it) => it.convention === convention) ?? suited?.[0];
    return version && { ...version, convention: version.convention || convention };
  }

  /** @param {string} name */
  function showExample(name) {
    const example = examples.find((it) => it.name === name);
    const now = work();
    const version = versionOf(example, now) ?? versionOf(example, { ...now, language: "c" });
    const blank = { ...now, text: "", input: example?.input ?? "" };
    show((name === OWN && kept("edited")) || { ...blank, ...version });
  }

  async function openLink() {
    const fragment = location.hash;
    // From here on a reload brings back the user's edits, not the link's text.
    history.replaceState(null, "", location.pathname + location.search);
    await fromFragment(fragment).then(show, () =>
      onTrouble("this link cannot be read; it may have been cut short when it was copied"),
    );
  }

  exampleMenu.addEventListener("change", () => showExample(exampleMenu.value));
  for (const control of [languageMenu, conventionMenu, dialectMenu]) {
    control.addEventListener("change", () => {
      const now = work();
      show({ ...now, ...versionOf(exampleWith(now.text), now) });
    });
  }
  input.addEventListener("input", () => show(work()));
  addEventListener("hashchange", openLink);

  byId("share", HTMLButtonElement).addEventListener("click", async () => {
    const link = byId("link", HTMLInputElement);
    link.value = new URL(await toFragment(work()), location.href).href;
    byId("sharing", HTMLDialogElement).showModal();
    link.select();
  });

  function open() {
    const last = kept("current");
    if (last) show(last);
    else showExample(FIRST_EXAMPLE);
    if (location.hash) openLink();
  }
  return { work, open, saveEdit: () => save("edited") };
}

/** @param {string} name */
function named(name) {
  return [name, name];
}

/**
 * A menu with nothing to choose is hidden.
 * @param {HTMLSelectElement} menu
 * @param {string[][]} entries Each a value and its text.
 * @param {string} chosen
 */
function fill(menu, entries, chosen) {
  menu.replaceChildren(...entries.map(([value, text]) => element("option", { value }, text)));
  if (entries.some(([value]) => value === chosen)) menu.value = chosen;
  menu.parentElement?.toggleAttribute("hidden", entries.length < 2);
}
