import type { ExtensionEntry } from "@audit-record/core";
import type { Vector } from "../generated/vector.js";
import { deriveVectors } from "./extension.js";
import { citing } from "./write.js";

// An entry cannot say which of its parts are this project's reading of the contract, so this list does.
const READINGS: [ids: RegExp, ruling: string][] = [
  [/^ext\/(?:caller-governance|runtime-security)\/@event-type\/(?!tool_call$)/, "RUL-1.5"],
  [/^ext\/runtime-security\/drift_status\/vocabulary\/not\//, "RUL-1.6"],
  [/^ext\/runtime-security\/@binding\/(?:hold\/(?:allowed|denied)|release\/(?:denied|deferred))$/, "RUL-1.13"],
  [/^ext\/runtime-security\/policy_id\/pattern\/match\//, "RUL-1.17"],
];

/** The vectors of a type that we ship, from any version of its entry. */
export function registeredVectors(entry: ExtensionEntry): Vector[] {
  // The core vectors carry caller-governance already, and go further.
  return deriveVectors(entry)
    .filter(({ id }) => !id.startsWith("ext/caller-governance/@core/"))
    .map(withOurReadings);
}

/** Whether the vectors whose ids begin like this one rest on one of our readings. */
export function isOurReading(id: string): boolean {
  return READINGS.some(([ids]) => ids.test(id));
}

/** The vector, citing a ruling if it rests on one of our readings. */
function withOurReadings(vector: Vector): Vector {
  const ruling = READINGS.find(([ids]) => ids.test(vector.id))?.[1];
  return ruling === undefined ? vector : { ...vector, ...citing(ruling) };
}
