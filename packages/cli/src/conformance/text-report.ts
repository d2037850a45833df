import type { ConformanceReport, VectorResult } from "@audit-record/conformance";
import { isFailure } from "@audit-record/conformance/internal";
import { printable } from "@audit-record/core/internal";
import { describeFailure, STALE_ENTRY } from "./failure.js";
import { implementationName, summaryTable, verdictLines } from "./summary.js";

/** The failures come first, so that the table and the verdict are what stays on the screen. */
export function textReport(report: ConformanceReport): string {
  const blocks = [
    ...report.results.flatMap(remark),
    printable(implementationName(report)),
    aligned(summaryTable(report)),
    verdictLines(report).map(printable).join("\n      "),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function remark(result: VectorResult): string[] {
  const { id, status, requirement, rule, level, listed } = result;
  const name = `${printable(id)} (${requirement}, ${rule}, ${level})`;
  if (listed) return status === "passed" ? [`passed ${name}\n  ${STALE_ENTRY}`] : [];
  return isFailure(result) ? [`${status} ${name}\n${describeFailure(result)}`] : [];
}

function aligned(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    column < 2 ? cell.padEnd(width(column)) : cell.padStart(width(column));
  return rows.map((row) => row.map(pad).join("  ")).join("\n");
}
