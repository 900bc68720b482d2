// A lab's instructions. Anyone can write a lab, so HTML in them stays text, a link can only lead to
// the web or to a mail address, and no picture is fetched.

import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: false, linkify: true });
markdown.validateLink = (/** @type {string} */ url) => /^(https?:\/\/|mailto:)/i.test(url);
/** @type {import("markdown-it").RendererRule} */
const description = (tokens, index) => markdown.utils.escapeHtml(tokens[index].content);
markdown.renderer.rules.image = description;

/**
 * @param {HTMLElement} root
 * @param {string} text
 */
export function showMarkdown(root, text) {
  // eslint-disable-next-line no-restricted-properties -- markdown-it escapes all of the text.
  root.innerHTML = markdown.render(text);
  for (const link of root.querySelectorAll("a")) link.target = "_blank";
}
