// Controls, format characters (direction changes, zero widths), line separators and unpaired surrogates.
const UNSAFE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const QUOTED_LENGTH = 80;

/** Writes every character that could move a cursor, reorder text or hide as a visible `\u` escape. */
export function printable(text: string): string {
  return text.replace(UNSAFE, unicodeEscape);
}

/** A value from a record, made short and safe to put in a message. */
export function quote(value: unknown): string {
  if (Array.isArray(value)) return "an array";
  if (typeof value === "object" && value !== null) return "an object";
  if (typeof value !== "string") return String(value);
  return printable(JSON.stringify(value.length > QUOTED_LENGTH ? `${value.slice(0, QUOTED_LENGTH)}…` : value));
}

/** JSON's `\uXXXX` spelling of each UTF-16 unit of the text. */
export function unicodeEscape(text: string): string {
  return text
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("");
}

/** Names a field for a message: `outcome`, or `some-extension.some_field`. */
export function describePath(path: readonly string[]): string {
  const keys = path[0] === "extensions" && path.length > 1 ? path.slice(1) : path;
  const shown = keys.slice(0, 3).map((key) => (/^[\w-]{1,64}$/.test(key) ? key : quote(key)));
  return `${shown.join(".")}${keys.length > shown.length ? "…" : ""}`;
}
