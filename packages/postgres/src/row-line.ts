/** A row of the records table. Someone who can get past the triggers can drop NOT NULL too. */
export interface Row {
  position: string;
  record: string | null;
}

const ONE_BRACED_LINE = /^\{[^\n]*\}$/;
const MAY_HOLD_TWO = /\}\s*\{/;

/**
 * A row as JSON Lines. No hash covers a row's position or bounds, so an edit of those would pass once the rows are
 * joined. A line that is no record makes it fail.
 */
export function rowToLines(row: Row, before: Row | undefined): string {
  if (!isOneObject(row.record)) return edited(`position ${row.position} is not one record`);
  return `${describeRenumbering(row, before)}${row.record}\n`;
}

// A reader skips a blank row, and takes two records from one row, or one record from two.
function isOneObject(text: string | null): boolean {
  if (text === null || !ONE_BRACED_LINE.test(text)) return false;
  if (!MAY_HOLD_TWO.test(text)) return true;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

// Where rows are missing the links show it, and one fault should give one finding.
function describeRenumbering({ position, record }: Row, before: Row | undefined): string {
  const expected = Number(before?.position ?? 0) + 1;
  if (Number(position) === expected) return "";
  const link = before === undefined ? "null" : `"${before.record?.split('"', 4)[3]}"`;
  if (!record?.includes(`,"previous_hash":${link},"principal_id":`)) return "";
  return edited(`position ${position}, expected ${expected}`);
}

function edited(how: string): string {
  return `${JSON.stringify(`Table edited: ${how}`)}\n`;
}
