import { quote } from "@audit-record/core/internal";
import { type EmissionContext, findEmissionFault } from "./check-emission.js";
import type { Answer } from "./generated/adapter-answer.js";
import type { Vector } from "./generated/vector.js";

interface Fault {
  reason: string;
  firstDifference?: number;
}

/** What is wrong with an answer, if anything. */
export async function findFault(vector: Vector, answer: Answer, context: EmissionContext): Promise<Fault | undefined> {
  const { request, expected } = vector;
  if (!answer.ok)
    return expected.ok && !expected.or_refusal ? { reason: "It refused what it should accept." } : undefined;
  if (!expected.ok) return { reason: "It accepted what it should refuse." };
  if (expected.canonical !== undefined) return compareForms(expected.canonical, answer.canonical);
  if (expected.hash !== undefined && answer.hash !== expected.hash) {
    return { reason: typeof answer.hash === "string" ? `Its hash is wrong: ${quote(answer.hash)}.` : lacks("hash") };
  }
  if (request.op !== "emit") return undefined;
  const reason = answer.records
    ? await findEmissionFault(vector, request.events, answer.records, context)
    : lacks("records");
  return reason === undefined ? undefined : { reason };
}

function compareForms(expected: string, actual: Answer["canonical"]): Fault | undefined {
  if (typeof actual !== "string") return { reason: lacks("canonical") };
  if (actual === expected) return undefined;
  // Encoding turns half a surrogate pair into U+FFFD, which could hide the difference.
  const encodable = /^\P{Cs}*/u.exec(actual)?.[0] ?? "";
  const [want, got] = [Buffer.from(expected), Buffer.from(encodable)];
  let offset = 0;
  while (offset < want.length && want[offset] === got[offset]) offset++;
  return { reason: `Its canonical form differs at byte ${offset}.`, firstDifference: offset };
}

function lacks(key: string): string {
  return `Its answer has no "${key}".`;
}
