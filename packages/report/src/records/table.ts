import type { SeenRecord } from "@audit-record/chain";
import { clip, displayText, member } from "../display.js";
import type { RecordFormat } from "./format.js";

/** What a table shows besides the core fields. */
interface TableOptions {
  /** Extension fields, each as its type and its name. */
  fields: readonly (readonly [type: string, name: string])[];
  /** Whether long values are shown whole. */
  wide: boolean;
  /** How many columns of a terminal a text takes. It is asked only about text that is not ASCII. */
  widthOf(text: string): number;
}

interface Cell {
  text: string;
  width: number;
}

const COLUMNS = {
  occurred_at: "TIME",
  principal_id: "PRINCIPAL",
  event_type: "EVENT",
  tool_name: "TOOL",
  outcome: "OUTCOME",
  event_id: "EVENT ID",
} as const;
const MAX_CELL_LENGTH = 64;
// Widths are measured on a page of rows at a time, since a trail need not fit in memory.
const PAGE_ROWS = 10_000;
const PAGE_LENGTH = 4 * 2 ** 20;

/** Formats records as aligned columns. Where a later page needs wider ones, the heading is printed again. */
export function tableFormat({ fields, wide, widthOf }: TableOptions): RecordFormat {
  const measure = (text: string): Cell => ({ text, width: /^[ -~]*$/.test(text) ? text.length : widthOf(text) });
  const heading = ["#", ...Object.values(COLUMNS), ...fields.map(([, name]) => displayText(name.toUpperCase()))];
  const headingCells = heading.map(measure);
  const widths = headingCells.map(({ width }) => width);
  let lastHeading = "";
  let rows: Cell[][] = [];
  let heldLength = 0;

  const takePage = (): string => {
    const head = line(headingCells, widths);
    const text = (head === lastHeading ? "" : head) + rows.map((row) => line(row, widths)).join("");
    lastHeading = head;
    rows = [];
    heldLength = 0;
    return text;
  };

  return {
    add(seen) {
      const row = valuesOf(seen, fields).map((value) => {
        const text = displayText(value ?? "-");
        return measure(wide ? text : clip(text, MAX_CELL_LENGTH));
      });
      for (const [column, { width }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, width);
      rows.push(row);
      // A cell may be a slice that keeps its whole record in memory.
      heldLength += seen.canonical?.length ?? 0;
      const printedLength = rows.length * widths.reduce((sum, width) => sum + width);
      return rows.length < PAGE_ROWS && Math.max(heldLength, printedLength) < PAGE_LENGTH ? "" : takePage();
    },
    end: takePage,
  };
}

function valuesOf({ record, value, findings }: SeenRecord, fields: TableOptions["fields"]): unknown[] {
  const faulty = findings.some(({ severity }) => severity === "error");
  const place = `${faulty ? "!" : ""}${record}`;
  if (value === undefined) return [place, "(cannot be read)"];
  return [
    place,
    ...Object.keys(COLUMNS).map((name) => member(value, name)),
    ...fields.map(([type, name]) => member(member(value.extensions, type), name)),
  ];
}

function line(cells: readonly Cell[], widths: readonly number[]): string {
  const last = cells.length - 1;
  const padded = cells.map(({ text, width }, column) =>
    column === last ? text : text + " ".repeat((widths[column] ?? 0) - width),
  );
  return `${padded.join("  ")}\n`;
}
