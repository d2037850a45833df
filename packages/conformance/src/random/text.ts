import { CAP } from "../derive/string-rules.js";
import type { Random } from "./random.js";

// Blocks whose normalisation has not changed in many years, so that the Unicode version cannot matter.
const BLOCKS = [
  [0x20, 0x7e],
  [0x20, 0x7e],
  [0xa0, 0xff],
  [0x100, 0x24f],
  [0x300, 0x36f],
  [0x370, 0x4ff],
  [0x5d0, 0x5ea],
  [0x621, 0x652],
  [0x660, 0x669],
  [0x905, 0x95f],
  [0xe01, 0xe3a],
  [0x1100, 0x11ff],
  [0x1e00, 0x1fff],
  [0x2000, 0x206f],
  [0x2070, 0x20bf],
  [0x2100, 0x27bf],
  [0x3000, 0x30ff],
  [0x4e00, 0x9fa5],
  [0xac00, 0xd7a3],
  [0xe000, 0xf8ff],
  [0xf900, 0xfb06],
  [0xfe00, 0xfe0f],
  [0xfeff, 0xffff],
  [0x1f300, 0x1f64f],
  [0x20000, 0x2a6d6],
  [0xe0000, 0xe007f],
] as const;
const FORBIDDEN = [
  [0x00, 0x1f],
  [0x7f, 0x9f],
  [0xd800, 0xdfff],
] as const;
const FRAGMENTS = [" ", "  ", '"', "\\", "\\u0041", "/", "<", "&", "'", ",", ":", "e\u0301", "null", "0", "\u2028"];

/** Text of any script. Now and then it is near the cap, or holds a character that no record may. */
export function randomText(random: Random): string {
  const pieces = Array.from({ length: random.below(12) }, () => {
    if (random.below(100) === 0) return characterIn(random.pick(FORBIDDEN), random);
    return random.below(4) === 0 ? random.pick(FRAGMENTS) : characterIn(random.pick(BLOCKS), random);
  });
  const text = pieces.join("");
  if (random.below(20) > 0) return text;
  const filler = random.pick(["a", "\u00e9", "\u{1f511}"]);
  const units = random.below(2) === 0 ? CAP - text.length - 2 + random.below(5) : random.below(CAP);
  return filler.repeat(units / filler.length) + text;
}

function characterIn([first, last]: readonly [number, number], random: Random): string {
  return String.fromCodePoint(first + random.below(last - first + 1));
}
