import type { SeenRecord } from "@audit-record/chain";
import { displayText, member } from "../display.js";
import { alignColumns, type ColumnOptions } from "./columns.js";
import type { RecordFormat } from "./format.js";

/** What a table shows besides the core fields. */
interface TableOptions extends ColumnOptions {
  /** Extension fields, each as its type and its name. */
  fields: readonly (readonly [type: string, name: string])[];
}

const COLUMNS = {
  occurred_at: "TIME",
  principal_id: "PRINCIPAL",
  event_type: "EVENT",
  tool_name: "TOOL",
  outcome: "OUTCOME",
  event_id: "EVENT ID",
} as const;

/** Formats records as aligned columns. */
export function tableFormat({ fields, ...options }: TableOptions): RecordFormat {
  const heading = ["#", ...Object.values(COLUMNS), ...fields.map(([, name]) => displayText(name.toUpperCase()))];
  const columns = alignColumns(heading, options);
  return { add: (seen) => columns.add(valuesOf(seen, fields), seen.canonical?.length), end: columns.end };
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
