import { isObject, printable } from "@audit-record/core/internal";

// Persian, the Indic scripts and emoji are misspelt without their joiners; beside ASCII a joiner only hides.
const NEEDED_JOINER = /(?<=[^\p{ASCII}\p{C}\p{Z}])([\u200c\u200d])(?=[^\p{ASCII}\p{C}\p{Z}])/u;
const PLAIN = /^[ -~]*$/;

/** A value from a record as text for people, with whatever could move a cursor, reorder or hide made visible. */
export function displayText(value: unknown): string {
  if (value === null || value === undefined) return "";
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (PLAIN.test(text)) return text;
  return text
    .split(NEEDED_JOINER)
    .map((part, index) => (index % 2 === 0 ? printable(part) : part))
    .join("");
}

/** At most `length` UTF-16 units of the text, ending in an ellipsis if it was cut, and never in half a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** An object's own member. A record that does not conform may have anything where an object should be. */
export function member(object: unknown, key: string): unknown {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}
