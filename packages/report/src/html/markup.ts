import { clip, displayText } from "../display.js";

/** Text that is already HTML. Only {@link html} and the style sheet make one. */
export class Markup {
  constructor(readonly source: string) {}
}

/** What a template may hold: a string is always text, and `false` or `undefined` is nothing. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template in which every string is escaped, so that no value can become markup by being forgotten. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((source, part, index) => source + render(contents[index - 1]) + part));
}

/** A value from a record, shortened, and isolated so that right-to-left text cannot reorder its surroundings. */
export function recordText(value: unknown, length = 80): Markup {
  if (value === null || value === undefined) return html`<i>none</i>`;
  return value === "" ? html`<i>empty</i>` : html`<bdi>${clip(displayText(value), length)}</bdi>`;
}

/** A table that becomes a list of labelled values on a narrow screen. A row is its cells and, if it has one, its class. */
export function listTable(headings: readonly string[], rows: readonly { cells: Content[]; role?: string }[]): Markup {
  const body = rows.map(
    ({ cells, role }) =>
      html`<tr${role && html` class="${role}"`}>${headings.map((name, column) => html`<td data-label="${name}">${cells[column]}</td>`)}</tr>`,
  );
  return html`<table class="list"><thead><tr>${headings.map((name) => html`<th>${name}</th>`)}</tr></thead><tbody>${body}</tbody></table>`;
}

/**
 * A picture whose shapes stretch to the page's width, while its labels keep their size.
 *
 * @param shapes - Drawn in a box of `width` by `height`. The labels give their `x` as a percentage.
 */
export function picture(name: string, [width, height]: [number, number], shapes: Content, labels: Content): Markup {
  return html`<svg height="${height}" role="img" aria-label="${name}"><svg viewBox="0 0 ${width} ${height}" preserveAspectRatio="none">${shapes}</svg>${labels}</svg>`;
}

function render(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "number") return String(Math.round(content * 100) / 100);
  if (typeof content !== "string") return content.map(render).join("");
  return displayText(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
