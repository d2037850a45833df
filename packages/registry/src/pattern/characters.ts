import type { AST } from "@eslint-community/regexpp";
import { type CharRange, CharSet, JS } from "refa";

type Element = AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

const LAST = 0x10ffff;
const FIRST_TRAIL_SURROGATE = 0xdc00;
const asked = new Map<string, CharSet>();
let everyCharacter: string[] | undefined;

export const ANY = CharSet.all(LAST);

/** The characters that one element of a pattern matches. */
export function charactersOf(element: Element): CharSet {
  // refa's Unicode tables are older than the engine's, and a proof must hold for the engine that runs the pattern.
  if (!/\\p\{/i.test(element.raw)) return JS.parseUnicodeSet(element, { unicode: true }).chars;
  const set = asked.get(element.raw) ?? askEngine(element.raw);
  asked.set(element.raw, set);
  return set;
}

function askEngine(source: string): CharSet {
  // In two texts, so that the last lead surrogate does not pair with the first trail.
  everyCharacter ??= [textOf(0, FIRST_TRAIL_SURROGATE - 1), textOf(FIRST_TRAIL_SURROGATE, LAST)];
  const runs = new RegExp(`${source}{1,4096}`, "gu");
  const ranges = everyCharacter.flatMap((text) => Array.from(text.matchAll(runs), ([run]) => rangeOf(run)));
  return CharSet.empty(LAST).union(ranges);
}

function rangeOf(run: string): CharRange {
  const last = [...run.slice(-2)].pop() as string;
  return { min: run.codePointAt(0) as number, max: last.codePointAt(0) as number };
}

function textOf(first: number, last: number): string {
  let text = "";
  for (let start = first; start <= last; start += 1024) {
    text += String.fromCodePoint(...Array.from({ length: 1024 }, (_, offset) => start + offset));
  }
  return text;
}
