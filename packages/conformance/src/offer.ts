// Checks that are made before a run, so that a mistake in setting it up cannot look like a pass.
import { AuditRecordError } from "@audit-record/core";
import { isNearMiss, quote } from "@audit-record/core/internal";
import type { Hello } from "./generated/adapter-hello.js";
import type { Vector } from "./generated/vector.js";
import type { Subject } from "./subject.js";

const PLAIN_TRAIL = /^core\/record\/good\/verify$|\/@least\/verify$/;

/** The operation or extension that a vector needs and the implementation does not list, if there is one. */
export function unmetNeed({ ops, extensions }: Hello, vector: Vector): string | undefined {
  if (!ops.includes(vector.request.op)) return vector.request.op;
  return vector.extensions.find((type) => !extensions.includes(type));
}

/** Throws `nothing-judged` if the implementation lists an operation that no vector of the whole suite can test. */
export function requireTestableOperations(hello: Hello, suite: readonly Vector[]): void {
  const testable = new Set<string>(suite.filter((each) => !unmetNeed(hello, each)).map(({ request }) => request.op));
  const op = hello.ops.find((each) => !testable.has(each));
  if (op === undefined) return;
  const ops = [...new Set<string>(suite.map(({ request }) => request.op))];
  const types = [...new Set(suite.flatMap(({ extensions }) => extensions))];
  const why = ops.includes(op)
    ? `It lists none of the extensions ${types.join(", ")}.${nearMisses(hello.extensions, types)}`
    : `The operations are ${ops.join(", ")}.${nearMisses([op], ops)}`;
  const problem = `${quote(hello.name)} lists the operation ${quote(op)}, but no vector can test it.`;
  throw new AuditRecordError("nothing-judged", `${problem} ${why}`);
}

/** Throws `cannot-start` unless a verifier accepts one plain record. A command that cannot run refuses everything. */
export async function requireWorkingVerifier(subject: Subject, suite: readonly Vector[]): Promise<void> {
  const plain = suite.find((each) => PLAIN_TRAIL.test(each.id) && !unmetNeed(subject.hello, each));
  if (!plain) return;
  const reply = await subject.ask(plain.request);
  if ("answer" in reply && reply.answer.ok) return;
  const problem = `The verifier ${quote(subject.hello.name)} does not accept a known good trail (${plain.id})`;
  const detail = "crash" in reply ? reply.crash : `It ended with ${reply.answer.reason}`;
  // The command's own stack frames would look like a crash of the harness.
  const withoutFrames = detail.replace(/\n\s+at .*/g, "");
  throw new AuditRecordError("cannot-start", `${problem}, so its refusals would prove nothing. ${withoutFrames}`);
}

/** A sentence for each listed name that no vector uses, and that resembles one for want of which some were skipped. */
export function misspellings(
  { ops, extensions }: Hello,
  needed: readonly string[],
  known: readonly string[],
): string[] {
  return [...ops, ...extensions]
    .filter((name) => !known.includes(name))
    .flatMap((name) => didYouMean(name, needed) ?? [])
    .slice(0, 20);
}

function didYouMean(name: string, candidates: readonly string[]): string | undefined {
  const meant = candidates.find((each) => isNearMiss(name, each));
  return meant && `It lists ${quote(name)}: did you mean ${quote(meant)}?`;
}

/** A sentence for each listed name, which suggests the known name that it resembles. */
function nearMisses(listed: readonly string[], known: readonly string[]): string {
  const sentences = listed.slice(0, 20).map((name) => didYouMean(name, known) ?? `${quote(name)} is not one of them.`);
  return sentences.map((sentence) => ` ${sentence}`).join("");
}
