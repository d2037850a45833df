import type { ConformanceReport } from "@audit-record/conformance";
import { isFailure } from "@audit-record/conformance/internal";
import { printable } from "@audit-record/core/internal";
import { count } from "@audit-record/report/internal";
import { implementationName, summaryTable, verdictLines } from "./summary.js";

/** A summary for a README or a pull request: the table, the verdict, and each rule that has failures. */
export function markdownReport(report: ConformanceReport): string {
  const [heading = [], ...rows] = summaryTable(report);
  const table = [heading, heading.map((_, column) => (column < 2 ? "---" : "---:")), ...rows];
  const blocks = [
    `### Audit record conformance: ${plain(implementationName(report))}`,
    table.map((row) => `| ${row.join(" | ")} |`).join("\n"),
    verdictLines(report).map(plain).join(" "),
    brokenRules(report).join("\n"),
  ];
  return `${blocks.join("\n\n").trimEnd()}\n`;
}

function brokenRules({ results }: ConformanceReport): string[] {
  const failures = results.filter(isFailure);
  const rules = [...new Set(failures.map(({ rule }) => rule))].sort(new Intl.Collator("en", { numeric: true }).compare);
  return rules.map((rule) => {
    const own = failures.filter((result) => result.rule === rule);
    return `- **${rule}**: ${count(own.length, "failure")}, such as ${plain(`${own[0]?.id}: ${own[0]?.catches}`)}`;
  });
}

/** An implementation names itself, and must not be able to put markup on a page. */
function plain(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>|~&#$@]|:(?=\/\/)/g, "\\$&");
}
