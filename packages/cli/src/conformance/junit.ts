import type { ConformanceReport, VectorResult } from "@audit-record/conformance";
import { failsRun } from "@audit-record/conformance/internal";
import { printable, unicodeEscape } from "@audit-record/core/internal";
import { describeFailure, STALE_ENTRY } from "./failure.js";
import { implementationName } from "./summary.js";

type Kind = "failure" | "error" | "skipped" | undefined;

/** A suite for each conformance class. A failure that does not fail the run is skipped, so that CI agrees with the exit status. */
export function junitReport(report: ConformanceReport): string {
  const { results, strict } = report;
  const totals = (some: VectorResult[]): string => {
    const total = (kind: Kind): number => some.filter((result) => kindOf(result, strict) === kind).length;
    return `tests="${some.length}" failures="${total("failure")}" errors="${total("error")}" skipped="${total("skipped")}"`;
  };
  const suites = [...new Set(results.map(({ requirement }) => requirement))].sort().flatMap((name) => {
    const own = results.filter(({ requirement }) => requirement === name);
    return [
      `<testsuite name="${name}" ${totals(own)}>`,
      ...own.map((result) => testCase(result, strict)),
      "</testsuite>",
    ];
  });
  const root = `<testsuites name="${xml(implementationName(report))}" ${totals(results)}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...suites, "</testsuites>\n"].join("\n");
}

function kindOf(result: VectorResult, strict: boolean): Kind {
  if (failsRun(result, strict)) return result.status === "crashed" ? "error" : "failure";
  return result.status === "passed" ? undefined : "skipped";
}

function testCase(result: VectorResult, strict: boolean): string {
  const opening = `  <testcase classname="${result.requirement}" name="${xml(result.id)}"`;
  const kind = kindOf(result, strict);
  if (kind === undefined) return `${opening}/>`;
  const details = result.request ? describeFailure(result).split("\n").map(xml).join("\n") : "";
  return `${opening}><${kind} message="${xml(messageOf(result, kind))}">${details}</${kind}></testcase>`;
}

function messageOf({ status, listed, reason = "" }: VectorResult, kind: Kind): string {
  if (status === "passed") return STALE_ENTRY;
  if (status === "skipped" || kind !== "skipped") return reason;
  return `${listed ? "Expected to fail." : "Differs on a ruling."} ${reason}`;
}

function xml(text: string): string {
  return printable(text)
    .replace(/[\ufffe\uffff]/g, unicodeEscape)
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
