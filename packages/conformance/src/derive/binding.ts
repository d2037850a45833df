import type { Vector } from "../generated/vector.js";
import { allows, type Model } from "./model.js";
import { type Claim, judges, slug } from "./write.js";

const OUTCOMES = ["allowed", "denied", "deferred", "error"];

/** Each decision with each outcome, where the extension stands alone. */
export function bindingVectors({ type, entry, fields, full, record, bound }: Model): Vector[] {
  const binding = entry["x-registration"].outcomeBinding;
  const field = fields.find(({ key }) => key === binding?.field);
  if (!binding || !field) {
    return OUTCOMES.map((outcome) => {
      const claim: Claim = [`ext/${type}/@outcome/${outcome}`, "REQ-1.7", `Refuses ${outcome} with ${type}.`];
      return judges(claim, true, { ...record(full), outcome });
    });
  }

  const { schema } = field;
  const unlisted = schema.format ? [] : ["unlisted"];
  const known = schema.enum ?? [...Object.keys(binding.values), true, false, field.sample ?? null, ...unlisted];
  const decisions = new Map(
    known.filter((value) => value !== null && allows(schema, value)).map((v) => [String(v), v]),
  );
  const vectors = [...decisions].flatMap(([word, decision]) =>
    OUTCOMES.map((outcome) => {
      const permitted = bound({ [field.key]: decision });
      const ok = outcome === "error" || (permitted?.includes(outcome) ?? true);
      const rule = outcome === "error" && !permitted?.includes(outcome) ? "RUL-1.15" : "REQ-1.18";
      const catches = `${ok ? "Refuses" : "Accepts"} the outcome ${outcome} when ${field.key} is ${word}.`;
      const claim: Claim = [`ext/${type}/@binding/${slug(word)}/${outcome}`, rule, catches];
      return judges(claim, ok, { ...field.record(decision), outcome });
    }),
  );
  if (field.required) return vectors;
  const undecided = OUTCOMES.map((outcome) => {
    const catches = `Refuses the outcome ${outcome} when ${field.key} is absent.`;
    return judges([`ext/${type}/@undecided/${outcome}`, "RUL-1.13", catches], true, {
      ...field.record(undefined),
      outcome,
    });
  });
  return [...vectors, ...undecided];
}
