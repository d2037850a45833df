// Changes that aim at one rule of an entry. Arbitrary text seldom comes near enough to a rule to test it.
import { SAMPLES } from "../derive/formats/samples.js";
import { allows, type Field, hasType, type Model } from "../derive/model.js";
import { isOurReading } from "../derive/our-readings.js";
import { tidy } from "../derive/seal.js";
import type { Random } from "./random.js";
import type { Change } from "./trial.js";

/** The outcomes that a binding decides between. That `error` goes with any decision is a ruling. */
export const OUTCOMES = ["allowed", "denied", "deferred"];
const INSERTS = [..."aZ07-_./:@,", "xx"];

/** Changes that probably break one rule: a field's presence, type or value, or an outcome binding. */
export function randomBreach(random: Random, model: Model): Change[] {
  // A pattern can be misread in the most ways, so its field is tried more often.
  const patterned = model.fields.filter(({ schema }) => schema.pattern !== undefined);
  const field = random.pick(patterned.length > 0 && random.below(3) === 0 ? patterned : model.fields);
  const change = (value: Change["value"], target: Change["field"] = field): Change => ({
    field: target,
    value,
    late: false,
  });
  const decisions = model.decisions.get(field.key);
  if (decisions?.length && random.below(2) === 0) {
    return [change(random.pick(decisions)), change(random.pick(OUTCOMES), "outcome")];
  }
  if (field.free || random.below(3) === 0) return [change(random.pick([undefined, undefined, null, true, "true"]))];
  const malformed = malformedValues(field);
  return [change(malformed.length > 0 ? random.pick(malformed) : nearValue(random, field))];
}

/** Whether the contract and the entry alone say that a field cannot hold this text, whatever our rulings are. */
export function isPlainlyInvalid(field: Field, text: string): boolean {
  const { id, schema } = field;
  if (!hasType(schema, text) || malformedValues(field).includes(text)) return true;
  if (schema.enum && isOurReading(`${id}/vocabulary/not/`)) return false;
  return /^[!-~]+$/.test(text) && !allows(schema, text);
}

function malformedValues({ schema }: Field): string[] {
  const samples = schema.format ? SAMPLES[schema.format] : [];
  return samples.flatMap(([, rule, valid, value]) =>
    !valid && rule.startsWith("REQ") && value === tidy(value) ? [value] : [],
  );
}

/** A valid value with a stretch of it cut out, replaced, doubled or put in capitals. */
function nearValue(random: Random, { schema, sample }: Field): string {
  const text = String((schema.enum ? random.pick(schema.enum) : sample) ?? "");
  // A pattern usually turns on whole words and separators, so most stretches are made of those.
  const parts = (random.below(4) > 0 && text.match(/[\p{L}\p{N}.-]+|./gu)) || [...text];
  const start = random.below(parts.length || 1);
  const size = random.below(2) === 0 ? 1 : random.below(parts.length - start + 1);
  const stretch = parts.slice(start, start + size).join("");
  const replacement = random.pick(["", "", random.pick(INSERTS), stretch + stretch, stretch.toUpperCase()]);
  return parts.toSpliced(start, size, replacement).join("");
}
