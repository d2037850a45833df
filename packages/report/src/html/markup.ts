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

function render(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "number") return String(Math.round(content * 100) / 100);
  if (typeof content !== "string") return content.map(render).join("");
  return displayText(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
