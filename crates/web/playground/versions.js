// Opens examples, and the same program in another language: as written by hand, or as compiled.

import { ask, latestOnly } from "./engine.js";
import { blankProgram, C, workOf } from "./program.js";
import { latestProgram } from "./storage.js";
import { showRefusal } from "./trouble.js";

/** @import { Catalog, Example } from "../types.js" */
/** @import { Program } from "./program.js" */
/** @import { Workspace } from "./workspace.js" */

/** @typedef {{language: string, convention: string}} Target */

/**
 * @param {Workspace} workspace
 * @param {Catalog} catalog
 */
export function createVersions(workspace, { languages, examples }) {
  const newSignal = latestOnly();
  // Whatever the user does next overrules a compilation that is under way.
  workspace.listen((change) => change === "noted" || newSignal());

  /** The C that the open program is, or was compiled from. */
  function originalC() {
    const program = workspace.program();
    if (program.language === C) return program.text.trim() ? program : undefined;
    const { compiledFrom, input, ownConvention, borrowedInput } = program;
    if (!compiledFrom) return undefined;
    const copy = {
      ...blankProgram(),
      ...compiledFrom,
      id: "",
      input,
      ownConvention,
      borrowedInput,
    };
    return latestProgram(compiledFrom.id) ?? copy;
  }

  function currentExample() {
    const { id, text, compiledFrom } = workspace.program();
    const texts = [text, id ? undefined : compiledFrom?.text];
    return examples.find(({ versions }) => versions.some(({ text }) => texts.includes(text)));
  }

  /**
   * @param {Program} from
   * @param {Target} target
   */
  function compile(from, target) {
    const usual = languages.find(({ name }) => name === target.language)?.conventions[0];
    const work = { ...workOf(from), convention: target.convention || (usual ?? "") };
    return ask({ compile: work }, "compiled", newSignal());
  }

  /**
   * @param {Program} from
   * @param {Target} target
   */
  async function openCompiled(from, target) {
    if (target.language === C) return workspace.open(from);
    const reply = await compile(from, target);
    if (reply.kind === "rejected") return showRefusal(reply);
    const { id, name, text, convention, input, ownConvention } = from;
    workspace.open({
      ...blankProgram(),
      ...target,
      name: `${name}, compiled`,
      text: reply.assembly,
      input,
      ownConvention,
      borrowedInput: input,
      compiledFrom: { id, name, text, convention },
    });
  }

  /**
   * It never changes the language.
   * @param {Example} example
   * @param {Target} target
   */
  async function openExample({ name, input, versions }, { language, convention }) {
    const { ownConvention } = workspace.program();
    const base = { ...blankProgram(), name, input, ownConvention, borrowedInput: input };
    const wanted = convention || languages.find((it) => it.name === language)?.conventions[0];
    const byHand = versions.find((it) => it.language === language && it.convention === wanted);
    const inC = { ...base, text: versions.find((it) => it.language === C)?.text ?? "" };
    if (byHand) workspace.open({ ...base, ...byHand });
    else if (language === C) workspace.open({ ...inC, convention });
    else await openCompiled(inC, { language, convention });
  }

  /**
   * Follows a choice of language or convention.
   * @param {Target} target
   */
  async function switchTo(target) {
    const program = workspace.program();
    const example = currentExample();
    const from = originalC();
    const stay = () => workspace.update("chosen", { dialect: dialectFor(target), ...target });
    if (program.language === C && target.language === C) return stay();
    if (example) return openExample({ ...example, input: program.input }, target);
    // Compiled code that has been edited is the user's own, and is only held to another convention.
    if (!from || (program.id && program.language === target.language)) return stay();
    // Text that is no C is assembly, which was typed before its language was chosen.
    const asC = await compile(from, { language: C, convention: "" });
    const isC = asC.kind === "compiled" || asC.fittingLanguage === C;
    return isC ? openCompiled(from, target) : stay();
  }

  /** @param {Target} target */
  function dialectFor({ language }) {
    return language === workspace.program().language ? workspace.program().dialect : "";
  }
  return { currentExample, openExample, switchTo };
}
