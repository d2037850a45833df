import { citing, type Vector } from "@audit-record/conformance/internal";

// An entry cannot say which of its parts are this project's reading of the contract, so this list does.
const READINGS: [ids: RegExp, ruling: string][] = [
  [/^ext\/(?:caller-governance|runtime-security)\/@event-type\/(?!tool_call$)/, "RUL-1.5"],
  [/^ext\/runtime-security\/drift_status\/vocabulary\/not\//, "RUL-1.6"],
  [/^ext\/runtime-security\/@binding\/(?:hold\/(?:allowed|denied)|release\/(?:denied|deferred))$/, "RUL-1.13"],
  [/^ext\/runtime-security\/policy_id\/pattern\/match\//, "RUL-1.17"],
];

/** The vector, citing a ruling if it rests on one of our readings. */
export function withOurReadings(vector: Vector): Vector {
  const ruling = READINGS.find(([ids]) => ids.test(vector.id))?.[1];
  return ruling === undefined ? vector : { ...vector, ...citing(ruling) };
}
