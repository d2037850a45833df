import type { Extension } from "@audit-record/core";
import { compileRules, examineRecord, parseObject, type Rules } from "@audit-record/core/internal";
import type { Vector } from "./generated/vector.js";

/** Leaves out the vectors that expect a refusal of data which the newer entries allow. */
export function stillValid(vectors: Vector[], before: readonly Extension[], after: readonly Extension[]): Vector[] {
  const changed = after.filter(({ supersedes }) => supersedes).map(({ type }) => type);
  if (changed.length === 0) return vectors;
  const [older, newer] = [compileRules(before), compileRules(after)];
  return vectors.filter(({ request, expected, extensions }) => {
    if (expected.ok || request.op !== "verify" || !extensions.some((type) => changed.includes(type))) return true;
    return !request.records.some((text) => isValid(text, newer) && !isValid(text, older));
  });
}

function isValid(text: string, rules: Rules): boolean {
  const parsed = parseObject(text);
  return parsed.ok && examineRecord(parsed.value, rules).findings.every(({ severity }) => severity !== "error");
}
