// What the terminal and Markdown reports both say.
import type { ConformanceReport, VectorResult } from "@audit-record/conformance";
import { failsRun, isFailure } from "@audit-record/conformance/internal";
import { count } from "@audit-record/report/internal";

const CLASSES = {
  "C-REC-1": "record",
  "C-REC-2": "canonical form",
  "C-REC-3": "hash",
  "C-REC-4": "chain",
  "C-REC-5": "emission",
  "C-REC-6": "extensions",
  "C-REC-7": "manifest",
};

/** A heading, and then a row for each conformance class. */
export function summaryTable({ results, strict }: ConformanceReport): string[][] {
  const rows = Object.entries(CLASSES).map(([requirement, subject]) => {
    const own = results.filter((result) => result.requirement === requirement);
    const judged = own.filter(({ status }) => status !== "skipped");
    const scores = ["must", "ruling"].map((level) => score(judged.filter((result) => result.level === level)));
    return [`${requirement} ${subject}`, classResult(judged, strict), ...scores, String(own.length - judged.length)];
  });
  return [["Requirement", "Result", "Must", "Rulings", "Skipped"], ...rows];
}

export function implementationName({ implementation: { name, version } }: ConformanceReport): string {
  return `${name} ${version}`.trim();
}

/** The verdict, and then whatever limits it. */
export function verdictLines(report: ConformanceReport): string[] {
  const { ok, complete, passed, failed, results, strict, seed } = report;
  const unlisted = results.filter((result) => isFailure(result) && !result.listed);
  const tolerated = unlisted.filter((result) => !failsRun(result, strict)).length;
  const expected = failed - unlisted.length;
  const stale = results.filter(({ listed, status }) => listed && status === "passed").length;
  const unit = seed === undefined ? "vector" : "generated case";
  return [
    `${ok ? "PASS" : "FAIL"}  ${count(passed, unit)} passed, ${failed} failed.`,
    tolerated > 0 && `${count(tolerated, "failure")} on a ruling, which only --strict counts.`,
    expected > 0 && `${count(expected, "failure")} listed as expected.`,
    stale > 0 && `${count(stale, "vector")} passed that the list of expected failures still has.`,
    seed !== undefined ? `Repeat this run with --seed ${seed}.` : !complete && incomplete(results),
  ].filter((line) => line !== false);
}

function score(judged: VectorResult[]): string {
  return judged.length === 0 ? "-" : `${judged.filter(({ status }) => status === "passed").length}/${judged.length}`;
}

function classResult(judged: VectorResult[], strict: boolean): string {
  if (judged.length === 0) return "not tested";
  if (judged.some((result) => failsRun(result, strict))) return "FAIL";
  return judged.some((result) => result.listed) ? "known failures" : "pass";
}

function incomplete(results: VectorResult[]): string {
  const needs = results.flatMap((result) => result.needs ?? []);
  if (needs.length === 0) return "Not complete: only some vectors were chosen.";
  return `Not complete: ${count(needs.length, "vector")} skipped, for want of ${[...new Set(needs)].sort().join(", ")}.`;
}
