import type { Vector } from "../generated/vector.js";
import type { Sample } from "./formats/sample.js";
import { sampleVectors } from "./formats/samples.js";
import { allows, endsOf, type Field, type Model } from "./model.js";
import { tidy } from "./seal.js";
import { CAP } from "./string-rules.js";
import { slug } from "./write.js";

const ASTRAL = "\u{1f511}";

export function vocabularyVectors(field: Field, model: Model): Vector[] {
  const words = endsOf(wordsOf(field)).filter((word) => allows(field.schema, word));
  const own = new Set(wordsOf(field));
  const neighbour = model.fields.flatMap((each) => endsOf(wordsOf(each))).find((word) => !own.has(word));
  const samples = [
    ...words.map((word): Sample => [`word/${slug(word)}`, "REQ-1.13", true, word, `the word "${word}"`]),
    ...nearWords("REQ-1.13", wordsOf(field), neighbour),
  ];
  return sampleVectors({ ...field, id: `${field.id}/vocabulary` }, samples);
}

/** Strings that a careless test of membership would take for one of `words`. */
export function nearWords(rule: string, words: string[], neighbour?: string): Sample[] {
  const [word = "", second = word] = words;
  const letters = [...word];
  const near: [string, string | undefined, string][] = [
    ["unknown", "no-such-word", "a word that is not listed"],
    ["empty", "", "an empty word"],
    ["uppercase", word.toUpperCase(), "a word in capitals"],
    ["capitalised", (letters[0] ?? "").toUpperCase() + letters.slice(1).join(""), "a capitalised word"],
    ["lowercase", word.toLowerCase(), "a word in small letters"],
    ["cut", letters.slice(0, -1).join(""), "the start of a word"],
    ["suffix", `${word}x`, "a word with more after it"],
    ["prefix", `x${word}`, "a word with more before it"],
    ["two-words", `${word},${second}`, "two words at once"],
    ["no-break-space", `${word}\u00a0`, "a word and a no-break space"],
    ["object-name", "constructor", "the name of an object's member"],
    ["neighbour", neighbour, "a word of another vocabulary"],
  ];
  const samples = near.flatMap(([id, value, what]): Sample[] =>
    value === undefined || words.includes(tidy(value)) ? [] : [[`not/${id}`, rule, false, value, what]],
  );
  return [...samples, ["padded", "RUL-1.2", false, ` ${word} `, "a word with spaces around it"]];
}

export function patternVectors(field: Field): Vector[] {
  const { schema, sample } = field;
  if (schema.pattern === undefined) return [];
  const text = typeof sample === "string" ? sample : "a";
  const pattern = new RegExp(schema.pattern, "u");
  const near: [string, string, string][] = [
    ["empty", "", "an empty string"],
    ["one-letter", "x", "a single letter"],
    ["punctuation", "!?", "mere punctuation"],
    ["prefix", `!${text}`, "a match with more before it"],
    ["suffix", `${text}!`, "a match with more after it"],
    ["shorter", [...text].slice(0, -1).join(""), "a match less its last character"],
    ["longer", text + ([...text].at(-1) ?? ""), "a match with its last character doubled"],
    ["uppercase", text.toUpperCase(), "a match in capitals"],
    ["lowercase", text.toLowerCase(), "a match in small letters"],
    ["other-digits", text.replace(/\d/g, "\u0663"), "Arabic-Indic digits"],
    ["other-letters", text.replace(/[a-z]/i, "\u00e9"), "a letter outside ASCII"],
    ["line-separator", `${text}\u2028`, "a match and then U+2028"],
    ...vitalParts(text, pattern),
  ];
  const samples = near.flatMap(([id, value, what]): Sample[] => {
    const valid = pattern.test(value);
    const unclear = value !== tidy(value) || value.length > CAP || (valid && (schema.format || !allows(schema, value)));
    return value === text || unclear ? [] : [[`${valid ? "match" : "not"}/${id}`, "REQ-1.14", valid, value, what]];
  });
  return sampleVectors({ ...field, id: `${field.id}/pattern` }, samples);
}

export function lengthVectors(field: Field): Vector[] {
  const { minLength, maxLength, ...unlimited } = field.schema;
  const sizes = [
    ...(minLength ? ([["below-min", minLength - 1] as const, ["min", minLength] as const] as const) : []),
    ...(maxLength === undefined ? [] : [["max", maxLength] as const, ["above-max", maxLength + 1] as const]),
  ];
  const samples = sizes.flatMap(([id, size]) =>
    Object.entries(size <= CAP ? ofSize(field, size) : {}).flatMap(([kind, candidates]): Sample[] => {
      const value = candidates.find(
        (each) => [...each].length === size && each.length <= CAP && each === tidy(each) && allows(unlimited, each),
      );
      if (value === undefined) return [];
      return [[`${id}/${kind}`, "REQ-1.14", allows(field.schema, value), value, `${size} ${kind} code points`]];
    }),
  );
  return sampleVectors({ ...field, id: `${field.id}/length` }, samples);
}

/** Strings in the field's format that may have `size` code points. */
function ofSize({ schema, sample }: Field, size: number): Record<string, string[]> {
  if (schema.format === "timestamp") return {};
  const filled = (letter: string, taken = 0): string => letter.repeat(Math.max(size - taken, taken && 1));
  if (schema.format === "digest") return { plain: [`sha256:${filled("a", 7)}`] };
  if (schema.format === "uri") return { plain: [`urn:${filled("a", 4)}`, `https://example.org/${filled("a", 20)}`] };
  if (schema.format === "string-set") return { plain: [`["${filled("a", 4)}"]`], astral: [`["${filled(ASTRAL, 4)}"]`] };
  const letters = [...(typeof sample === "string" && !schema.format ? sample : "")];
  const resized = Array.from({ length: size }, (_, index) => letters[index] ?? letters.at(-1)).join("");
  return { plain: [resized, filled("a")], astral: [filled(ASTRAL)] };
}

function wordsOf({ schema }: Field): string[] {
  return (schema.enum ?? []).filter((word) => typeof word === "string");
}

/** The text less each smallest run of its words and separators that the pattern cannot do without. */
function vitalParts(text: string, pattern: RegExp): [string, string, string][] {
  const tokens = text.match(/[\p{L}\p{N}]+|./gu) ?? [];
  const vital: [start: number, end: number][] = [];
  const without = (start: number, end: number): string => [...tokens.slice(0, start), ...tokens.slice(end)].join("");
  const count = Math.min(tokens.length, 24);
  for (let size = 1; size <= count; size++) {
    for (let start = 0; start + size <= count; start++) {
      const holdsSmaller = vital.some(([from, to]) => from >= start && to <= start + size);
      if (!holdsSmaller && !pattern.test(without(start, start + size))) vital.push([start, start + size]);
    }
  }
  return vital.map(([start, end]) => [
    `without-${start}-${end}`,
    without(start, end),
    `a value that lacks "${tokens.slice(start, end).join("")}"`,
  ]);
}
