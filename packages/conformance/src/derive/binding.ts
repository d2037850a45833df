import type { Vector } from "../generated/vector.js";
import type { Field, Model } from "./model.js";
import type { Draft } from "./seal.js";
import { type Claim, judges, slug } from "./write.js";

const OUTCOMES = ["allowed", "denied", "deferred", "error"];

/** Each decision with each outcome, where the extension stands alone. */
export function bindingVectors(model: Model): Vector[] {
  const { type, fields, full, record, decisions } = model;
  if (decisions.size > 0) {
    return fields.filter(({ key }) => decisions.has(key)).flatMap((field) => decisionVectors(field, model));
  }
  return OUTCOMES.map((outcome) => {
    const claim: Claim = [`ext/${type}/@outcome/${outcome}`, "REQ-1.7", `Refuses ${outcome} with ${type}.`];
    return judges(claim, true, { ...record(full), outcome });
  });
}

/** The entry's other decisions are made to agree with the outcome, so that the verdict turns on this field. */
function decisionVectors({ key, required, data }: Field, model: Model): Vector[] {
  const { type, record, decisions, bound, agreeing } = model;
  const place = decisions.size > 1 ? `${slug(key)}/` : "";
  const judge = (id: string, rule: string, given: Draft, outcome: string, when: string): Vector => {
    const agreed = agreeing(given, key, outcome);
    const ok = outcome === "error" || (bound(agreed)?.includes(outcome) ?? true);
    const catches = `${ok ? "Refuses" : "Accepts"} the outcome ${outcome} when ${key} is ${when}.`;
    return judges([`ext/${type}/${id}/${outcome}`, rule, catches], ok, { ...record(agreed), outcome });
  };

  const decided = (decisions.get(key) ?? []).flatMap((decision) =>
    OUTCOMES.map((outcome) => {
      const given = data(decision);
      const rule = outcome === "error" && !bound(given)?.includes(outcome) ? "RUL-1.15" : "REQ-1.18";
      return judge(`@binding/${place}${slug(String(decision))}`, rule, given, outcome, String(decision));
    }),
  );
  if (required) return decided;
  const id = place === "" ? "@undecided" : `@undecided/${slug(key)}`;
  return [...decided, ...OUTCOMES.map((outcome) => judge(id, "RUL-1.13", data(undefined), outcome, "absent"))];
}
