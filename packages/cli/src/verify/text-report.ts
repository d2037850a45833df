import type { Report } from "@audit-record/chain";
import type { Finding, FindingCode } from "@audit-record/core";
import { printable } from "@audit-record/core/internal";
import type { TrailFlags, VerdictFlags } from "../commands/trail-options.js";
import { describeLimits, describeVerdict } from "./verdict.js";
import { count, formatFinding, grouped } from "./words.js";

const SHOWN_OF_EACH_CODE = { error: 20, warning: 5, note: 2 };

/** The report for a terminal. The verdict comes last, where the eye lands. */
export function formatReport(report: Report, flags: TrailFlags & VerdictFlags): string {
  const { ok, consistent, records, segments, files, head, anchored, algorithm, manifest } = report;
  const lines = [
    `${ok ? "PASS" : "FAIL"}  ${describeVerdict(report)}`,
    `  Read      ${count(records, "record")} in ${count(segments, "segment")}, from ${count(files.length, "file")}`,
    `  Head      ${printable(head ?? "none")}`,
    `  Hash      ${algorithm}${manifest === null ? "" : ", as the manifest declares"}`,
  ];
  if (anchored > 0)
    lines.push(`  Anchored  ${anchored === records ? "all" : `${grouped(anchored)} of`} ${count(records, "record")}`);
  const tally = Object.entries(report.counts).map(([code, amount]) => `${grouped(amount)} ${code}`);
  if (tally.length > 0) lines.push(`  Findings  ${tally.join(", ")}`);
  if (consistent) lines.push("Not proven:", ...describeLimits(report, flags).map((limit) => `  ${limit}`));
  const findings = formatFindings(report);
  return `${findings}${findings && "\n"}${lines.join("\n")}\n`;
}

function formatFindings({ findings, counts }: Report): string {
  const shown = new Map<FindingCode, number>();
  let text = "";
  const bySeverity = (severity: Finding["severity"]): Finding[] =>
    findings.filter((each) => each.severity === severity);
  for (const found of [...bySeverity("error"), ...bySeverity("warning"), ...bySeverity("note")]) {
    const earlier = shown.get(found.code) ?? 0;
    if (earlier === SHOWN_OF_EACH_CODE[found.severity]) continue;
    shown.set(found.code, earlier + 1);
    text += formatFinding(found);
  }
  for (const [code, amount] of shown) {
    const more = (counts[code] ?? 0) - amount;
    if (more > 0) text += `… and ${grouped(more)} more ${code} (--json lists the first 100)\n`;
  }
  return text;
}
