import { endOfString } from "@audit-record/core/internal";

/** One string, boolean or null in a record's text. */
interface Scalar {
  path: string[];
  /** The text between the scalar before and this one: keys, punctuation and blanks. */
  before: string;
}

/** All of a record's text but its values. */
export interface Layout {
  scalars: Scalar[];
  after: string;
}

/** Splits the text of a record that has no finding, and so no number or array, at its scalars. */
export function layoutOf(text: string): Layout {
  const scalars: Scalar[] = [];
  const path: string[] = [];
  let consumed = 0;
  let valueIsNext = false;
  for (let index = 0; index < text.length; ) {
    const character = text[index] as string;
    let end = index + 1;
    if (character === '"') end = endOfString(text, index);
    else if ("ntf".includes(character)) end = index + (character === "f" ? "false" : "null").length;

    if (character === "{") path.push("");
    else if (character === "}") path.pop();
    else if (end > index + 1 && !valueIsNext) path[path.length - 1] = JSON.parse(text.slice(index, end));
    else if (end > index + 1) {
      scalars.push({ path: [...path], before: text.slice(consumed, index) });
      consumed = end;
    }
    if (character.trim() !== "") valueIsNext = character === ":";
    index = end;
  }
  return { scalars, after: text.slice(consumed) };
}
