import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import type { Answer } from "./generated/adapter-answer.js";
import type { Hello } from "./generated/adapter-hello.js";
import type { Vector } from "./generated/vector.js";

/** How one vector went. One that failed or crashed also carries its vector's `catches`, `request` and `expected`. */
export interface VectorResult
  extends Pick<Vector, "id" | "requirement" | "rule" | "level">,
    Partial<Pick<Vector, "catches" | "request" | "expected">> {
  /** `crashed` means that no usable answer came. */
  status: "passed" | "failed" | "skipped" | "crashed";
  /** Why it did not pass. */
  reason?: string;
  /** The operation or extension for want of which it was skipped. */
  needs?: string;
  /** The wrong answer. */
  answer?: Answer;
  /** Where two canonical forms first differ, as an offset into their UTF-8 bytes. */
  firstDifference?: number;
  /** True if it is listed as an expected failure. */
  listed?: boolean;
}

/** How a run went. */
export interface ConformanceReport {
  /** No `must` vector failed (under `strict`, no vector) unless it is listed as expected to, and no listed one passed. */
  ok: boolean;
  /** Every vector was judged: none was skipped or left out. */
  complete: boolean;
  passed: number;
  /** At either level, with those that crashed or are listed. */
  failed: number;
  skipped: number;
  strict: boolean;
  /** What the implementation said of itself. */
  implementation: Pick<Hello, "name" | "version" | "ops" | "extensions">;
  /** What the cases were generated from, if they are not the vectors. */
  seed?: string;
  results: VectorResult[];
}

interface SummaryOptions {
  /** Whether `results` stand for the whole suite. */
  whole: boolean;
  strict?: boolean;
  expectedFailures?: readonly string[];
}

export function summarise(hello: Hello, judged: VectorResult[], options: SummaryOptions): ConformanceReport {
  const { whole, strict = false } = options;
  const listed = new Set(options.expectedFailures);
  const results = judged.map((result) => (listed.has(result.id) ? { ...result, listed: true } : result));
  const passed = results.filter(({ status }) => status === "passed").length;
  const failed = results.filter(isFailure).length;
  const skipped = results.length - passed - failed;
  if (passed + failed === 0) throw nothingJudged(hello);
  const { name, version, ops, extensions } = hello;
  return {
    ok: !results.some((result) => failsRun(result, strict)),
    complete: whole && skipped === 0,
    passed,
    failed,
    skipped,
    strict,
    implementation: { name, version, ops, extensions },
    results,
  };
}

export function isFailure({ status }: VectorResult): boolean {
  return status === "failed" || status === "crashed";
}

export function failsRun(result: VectorResult, strict: boolean): boolean {
  if (result.listed) return result.status === "passed";
  return isFailure(result) && (strict || result.level === "must");
}

function nothingJudged({ name, ops, extensions }: Hello): AuditRecordError {
  const list = (words: string[]): string => words.slice(0, 20).map(quote).join(", ") || "none";
  const offer = `Its operations: ${list(ops)}. Its extensions: ${list(extensions)}.`;
  return new AuditRecordError(
    "nothing-judged",
    `Nothing was judged: no chosen vector applies to ${quote(name)}. ${offer}`,
  );
}
