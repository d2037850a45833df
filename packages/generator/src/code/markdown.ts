import { printable } from "@audit-record/core/internal";

// Markup anywhere in a line, an underscore at the edge of a word, and what would start a list or a rule.
const MARKUP = /[\\`*[\]<>&|#~{}@$]|(?<![a-z\d])_|_(?![a-z\d])|^[-+=]|(?<=^\d+)[.)]/gi;
const NAMED: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/**
 * An entry's words as one line that means only itself in Markdown, in a table's cell and in a TSDoc comment.
 * It uses character references, since a backslash would not stop a comment from ending or a tag from being read.
 */
export function text(words: string): string {
  return escapeMarkup(printable(words.trim().replace(/[ \t\r\n]+/g, " ")));
}

/** A name or value from an entry, set as code on a page. */
export function code(value: string): string {
  const shown = printable(value);
  // Some tools find tags and links even between backticks.
  return /^(?! )[^`|<]+(?<! )$/.test(shown) && !/\{@|\]\(/.test(shown)
    ? `\`${shown}\``
    : `<code>${escapeMarkup(shown)}</code>`;
}

/** An entry's `reference`: a link if it is a plain web address, and otherwise text. */
export function link(reference: string): string {
  return /^https?:\/\/[\w./#?=%+~:-]+$/.test(reference) ? `<${reference}>` : text(reference);
}

/** A table. Its cells are Markdown already. */
export function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function escapeMarkup(line: string): string {
  return line.replace(MARKUP, (character) => NAMED[character] ?? `&#${character.charCodeAt(0)};`);
}
