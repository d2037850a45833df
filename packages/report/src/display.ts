import { isObject, printable } from "@audit-record/core/internal";

// Words in these scripts are misspelt without their zero-width joiners. Elsewhere, outside emoji, a joiner only hides.
const JOINING_SCRIPTS = "Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt";
const JOINING_LETTER = `[${JOINING_SCRIPTS.replace(/(\w+) ?/g, "\\p{scx=$1}")}]`;
const NEEDED_JOINER = new RegExp(`(?<=${JOINING_LETTER})([\\u200c\\u200d])(?=${JOINING_LETTER})`, "u");
const PRINTABLE_ASCII = /^[ -~]*$/;

/** A value from a record as text for people, with whatever could move a cursor, reorder or hide made visible. */
export function displayText(value: unknown): string {
  if (value === null || value === undefined) return "";
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (PRINTABLE_ASCII.test(text)) return text;
  return text
    .split(NEEDED_JOINER)
    .map((part, index) => (index % 2 === 0 ? printable(part) : part))
    .join("");
}

/** At most `length` UTF-16 units of the text, ending in an ellipsis if it was cut, and never in half a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Reads an object's own member. It takes any value, since a nonconforming record may lack an object where one belongs. */
export function member(object: unknown, key: string): unknown {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}
