import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import type { Vector } from "./generated/vector.js";

/** The vectors that any pattern matches. One that matches nothing is a typo, and would make a run look clean. */
export function selectVectors(vectors: readonly Vector[], patterns: readonly string[]): Vector[] {
  const chosen = new Set<Vector>();
  for (const pattern of patterns) {
    const exact = vectors.filter(({ id, requirement, rule, level }) =>
      [id, requirement, rule, level].includes(pattern),
    );
    const matches = exact.length > 0 ? exact : vectors.filter(({ id }) => matchesId(pattern, id));
    if (matches.length === 0) throw new AuditRecordError("unknown-vector", `No vector matches ${quote(pattern)}.`);
    for (const vector of matches) chosen.add(vector);
  }
  return vectors.filter((vector) => chosen.has(vector));
}

function matchesId(pattern: string, id: string): boolean {
  if (pattern === "") return false;
  const [first = "", ...rest] = pattern.split("*");
  if (!id.startsWith(first)) return false;
  const last = rest.pop();
  if (last === undefined) return true;
  let position = first.length;
  for (const part of rest) {
    const found = id.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return id.slice(position).endsWith(last);
}
