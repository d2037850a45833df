import type { Vector } from "../generated/vector.js";
import { type Draft, type Json, tidy } from "./seal.js";
import { type Claim, hasForm, hasNoForm, judges, under } from "./write.js";

/** A place in a record that holds a string. */
export interface Slot {
  id: string;
  name: string;
  record(value: Json): Draft;
  /** A value that holds `text` and would be valid but for the string rules, if the slot has one. */
  embed(text: string): string | undefined;
  /** Whether any string will do. Elsewhere an implementation may refuse odd text even when only asked for a form. */
  free: boolean;
  /** Whether a stored value has to be normalised already. */
  encoded?: boolean;
}

export const CAP = 8192;

// Something for each wrong escape, fold and normal form. It is in NFC and holds no whitespace.
export const AWKWARD = 'Zo\u00eb/"q"\\<&>\'=\ufb01\u212c\ufffd\u{1f511}';

const FORBIDDEN = [
  ["c0-control", "REQ-2.8", "a\nb", "a line feed"],
  ["c1-control", "REQ-2.8", "a\u0085b", "the control U+0085"],
  ["surrogate", "REQ-2.9", "a\ud83db", "half a surrogate pair"],
] as const;

/** Each string rule at one slot, since an implementation may apply them field by field. */
export function stringRuleVectors(slot: Slot): Vector[] {
  const forbidden = FORBIDDEN.flatMap(([id, rule, text, what]) => {
    const claim: Claim = [`${slot.id}/${id}`, rule, `Lets ${what} through in ${slot.name}.`];
    const value = slot.embed(text);
    return [...hasNoForm(claim, slot.record(value ?? text)), ...verdict(slot, claim, false, value)];
  });
  return [...normalising(slot), ...forbidden, ...capping(slot)];
}

/** A valid value of exactly `length` UTF-16 units, if the slot has one. */
function ofLength(slot: Slot, length: number): string | undefined {
  const shortest = slot.embed("a");
  const fits = shortest !== undefined && shortest.length <= length;
  const value = fits ? slot.embed("a".repeat(length - shortest.length + 1)) : undefined;
  return value?.length === length ? value : undefined;
}

function normalising(slot: Slot): Vector[] {
  const { id, name, free, encoded } = slot;
  const cases = [
    ["nfc", "REQ-2.6", "Rene\u0301e", `Does not put ${name} in NFC.`],
    ["trim", "REQ-2.7", "  \u00a0a  b\u3000  ", `Trims ${name} of too little or too much.`],
    ["escapes", "REQ-2.11", AWKWARD, `Escapes or folds characters of ${name} that should stand as they are.`],
  ] as const;
  return cases.flatMap(([part, rule, text, catches]) => {
    const claim: Claim = [`${id}/${part}`, rule, catches];
    const storable = part === "escapes" || (part === "nfc" ? !encoded : free);
    const value = storable ? slot.embed(text) : undefined;
    return [
      ...hasForm(claim, slot.record(text), { orRefusal: !free }),
      ...verdict(slot, claim, true, value && tidy(value).length <= CAP ? value : undefined),
    ];
  });
}

function capping(slot: Slot): Vector[] {
  const at: Claim = [`${slot.id}/at-cap`, "REQ-2.10", `Caps ${slot.name} below ${CAP} units.`];
  const over: Claim = [`${slot.id}/over-cap`, "REQ-2.10", `Does not cap ${slot.name} at ${CAP} units.`];
  return [
    ...verdict(slot, at, true, ofLength(slot, CAP)),
    ...hasNoForm(over, slot.record("a".repeat(CAP + 1)), ["hash"]),
    ...verdict(slot, over, false, ofLength(slot, CAP + 1)),
  ];
}

function verdict(slot: Slot, claim: Claim, ok: boolean, value: string | undefined): Vector[] {
  return value === undefined ? [] : [judges(under(claim, "verify"), ok, slot.record(value))];
}
