import { clip, displayText } from "../display.js";

/** How a table lays out its values. */
export interface ColumnOptions {
  /** Whether long values are shown whole. */
  wide: boolean;
  /** How many columns of a terminal a text takes. It is asked only about text that is not ASCII. */
  widthOf(text: string): number;
}

/** Turns rows into text, a page at a time. */
export interface Columns {
  /** @param retained - How much other text the values keep in memory, as slices of a record do. */
  add(values: readonly unknown[], retained?: number): string;
  end(): string;
}

interface Cell {
  text: string;
  width: number;
}

const MAX_CELL_LENGTH = 64;
// Widths are measured on a page of rows at a time, since a trail need not fit in memory.
const PAGE_ROWS = 10_000;
const PAGE_LENGTH = 4 * 2 ** 20;

/**
 * Aligns rows in columns. Where a later page needs wider ones, the heading is printed again.
 *
 * @param lengths - For columns that are cut at another length than the usual, that length by heading.
 */
export function alignColumns(
  heading: readonly string[],
  { wide, widthOf }: ColumnOptions,
  lengths: ReadonlyMap<unknown, number> = new Map(),
): Columns {
  const measure = (text: string): Cell => ({ text, width: /^[ -~]*$/.test(text) ? text.length : widthOf(text) });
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
    add(values, retained = 0) {
      const row = values.map((value, column) => {
        const text = displayText(value ?? "-");
        return measure(wide ? text : clip(text, lengths.get(heading[column]) ?? MAX_CELL_LENGTH));
      });
      for (const [column, { width }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, width);
      rows.push(row);
      heldLength += retained;
      const printedLength = rows.length * widths.reduce((sum, width) => sum + width);
      return rows.length < PAGE_ROWS && Math.max(heldLength, printedLength) < PAGE_LENGTH ? "" : takePage();
    },
    end: takePage,
  };
}

function line(cells: readonly Cell[], widths: readonly number[]): string {
  const last = cells.length - 1;
  const padded = cells.map(({ text, width }, column) =>
    column === last ? text : text + " ".repeat((widths[column] ?? 0) - width),
  );
  return `${padded.join("  ")}\n`;
}
