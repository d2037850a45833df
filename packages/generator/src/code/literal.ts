import { printable } from "@audit-record/core/internal";

/** A JSON value as a JavaScript expression with the same meaning. */
export function literal(value: unknown): string {
  // In an object literal this one key would set the prototype, unless it is computed.
  return json(value).replace(/^( *)"__proto__":/gm, '$1["__proto__"]:');
}

/** A JSON value as the text of a file. */
export function jsonFile(value: unknown): string {
  return `${json(value)}\n`;
}

/** Indented JSON in which no character is invisible. */
export function json(value: unknown): string {
  return visible(JSON.stringify(value, null, 2));
}

/** Spells out invisible characters, in code or JSON that has them only inside its strings. */
export function visible(source: string): string {
  return source.split("\n").map(printable).join("\n");
}
