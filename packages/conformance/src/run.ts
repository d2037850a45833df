import type { Extension } from "@audit-record/core";
import { isOnChecklist } from "./causes/rules.js";
import { findFault } from "./check-answer.js";
import type { Vector } from "./generated/vector.js";
import { type Implementation, inProcess } from "./implementation.js";
import { requireTestableOperations, unmetNeed } from "./offer.js";
import { type ConformanceReport, summarise, type VectorResult } from "./report.js";
import type { Subject } from "./subject.js";
import { isOptional, knownExtensions, loadVectors, type VectorOptions } from "./suite.js";

/** Which vectors to run, and what fails the run. */
export interface ConformanceOptions extends VectorOptions {
  /** Whether a `ruling` vector can fail it too. */
  strict?: boolean;
  /** Whether a skipped vector fails it, unless the vector is for a provisional extension that this package ships. */
  requireComplete?: boolean;
  /** Ids of vectors, or rules such as `REQ-2.7`, that are known to fail. One that passes fails the run. */
  expectedFailures?: readonly string[];
}

export interface RunOptions {
  extensions: readonly Extension[];
  /** Receives the milliseconds that each vector took, by id. The results hold no times, so that they repeat exactly. */
  durations?: Map<string, number>;
  onProgress?(done: number, total: number): void;
}

/**
 * Runs the vectors against an implementation in this process.
 *
 * @throws `nothing-judged` if every vector is skipped, or if none can test one of the implementation's operations;
 * `unknown-vector` if something in `only` matches nothing.
 * @example
 * ```ts
 * const report = await runConformance(mine, { strict: true });
 * console.log(report.ok, report.passed, report.failed);
 * ```
 */
export async function runConformance(
  implementation: Implementation,
  options: ConformanceOptions = {},
): Promise<ConformanceReport> {
  const subject = inProcess(implementation);
  const extensions = knownExtensions(options.extensions);
  const vectors = loadVectors(options);
  requireTestableOperations(subject.hello, loadVectors({ extensions }));
  const results = await runVectors(subject, vectors, { extensions });
  return summarise(subject.hello, results, { ...options, extensions, whole: !options.only?.length });
}

/**
 * Runs one vector against an implementation in this process, so that each can be a test of its own.
 *
 * @example
 * ```ts
 * test.each(loadVectors({ only: ["must"] }))("$id", async (vector) => {
 *   const { status, reason } = await checkVector(mine, vector);
 *   expect(status, reason).toBe("passed");
 * });
 * ```
 */
export function checkVector(
  implementation: Implementation,
  vector: Vector,
  options: Pick<VectorOptions, "extensions"> = {},
): Promise<VectorResult> {
  return runVector(inProcess(implementation), vector, { extensions: knownExtensions(options.extensions) });
}

export async function runVectors(
  subject: Subject,
  vectors: readonly Vector[],
  options: RunOptions,
): Promise<VectorResult[]> {
  const results: VectorResult[] = [];
  const queue = vectors.entries();
  let done = 0;
  const work = async (): Promise<void> => {
    for (const [index, vector] of queue) {
      results[index] = await runVector(subject, vector, options);
      options.onProgress?.(++done, vectors.length);
    }
  };
  await Promise.all(Array.from({ length: subject.concurrency }, work));
  return results;
}

export async function runVector(
  subject: Subject,
  vector: Vector,
  { extensions, durations }: RunOptions,
): Promise<VectorResult> {
  const { id, requirement, rule, level, catches, request, expected } = vector;
  const name = { id, requirement, rule, level, checklist: isOnChecklist(rule) };
  const needs = unmetNeed(subject.hello, vector);
  if (needs !== undefined) {
    const provisional = extensions.some((extension) => extension.type === needs && isOptional(extension));
    return { ...name, status: "skipped", needs, reason: `It needs ${needs}.`, ...(provisional ? { provisional } : {}) };
  }

  const askedAt = Date.now();
  const reply = await subject.ask(request);
  durations?.set(id, Date.now() - askedAt);
  if ("crash" in reply) return { ...name, status: "crashed", reason: reply.crash, catches, request, expected };
  const fault = await findFault(vector, reply.answer, { extensions, askedAt });
  if (!fault) return { ...name, status: "passed" };
  return { ...name, status: "failed", ...fault, catches, request, expected, answer: reply.answer };
}
