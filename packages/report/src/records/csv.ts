import type { AuditRecord, Extension } from "@audit-record/core";
import { isObject } from "@audit-record/core/internal";
import { clip, displayText, member } from "../display.js";
import type { RecordFormat } from "./format.js";

const LEADING_FIELDS = ["event_id", "occurred_at", "principal_id", "event_type", "tool_name", "outcome"] as const;
const HASH_FIELDS = ["previous_hash", "event_hash"] as const;
// Excel spills whatever a cell has beyond this length into new rows, unquoted.
const MAX_CELL_LENGTH = 32_767;
// A spreadsheet may skip blanks before a formula's sign, and may read a full-width sign as the plain one. Where ";" is
// the list separator, it also starts a new cell after each one.
const FORMULA_START = /(^|;)(?=[\s"]*[-=+@−＝＋－＠﹦﹢﹣﹫])/g;

/** Formats records as RFC 4180 CSV, with a column for each field of each known extension, and the rest of the protected data as JSON. */
export function csvFormat(extensions: readonly Extension[]): RecordFormat {
  const known = new Map(extensions.map(({ type, entry }) => [type, Object.keys(entry.properties ?? {})]));
  const fields = [...known].flatMap(([type, names]) => names.map((name) => [type, name] as const));
  const header = [
    "record",
    ...LEADING_FIELDS,
    ...fields.map((path) => path.join(".")),
    "other_extension_data",
    ...HASH_FIELDS,
  ];
  // Without the byte order mark, Excel reads UTF-8 as the local code page.
  let pending = `\ufeff${row(header)}`;
  const afterHeader = (text: string): string => {
    const whole = pending + text;
    pending = "";
    return whole;
  };

  return {
    add({ value, record }) {
      if (value === undefined) return "";
      return afterHeader(
        row([
          String(record),
          ...LEADING_FIELDS.map((name) => value[name]),
          ...fields.map(([type, name]) => member(member(value.extensions, type), name)),
          otherData(value, known),
          ...HASH_FIELDS.map((name) => value[name]),
        ]),
      );
    },
    end: () => afterHeader(""),
  };
}

/** One cell, which a spreadsheet will show as text. */
export function csvCell(value: unknown): string {
  const text = clip(displayText(value).replace(FORMULA_START, "$1'"), MAX_CELL_LENGTH);
  return /[",; ]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function row(values: readonly unknown[]): string {
  return `${values.map(csvCell).join(",")}\r\n`;
}

function otherData({ extensions }: AuditRecord, known: Map<string, string[]>): unknown {
  if (!isObject(extensions)) return extensions;
  const others = Object.entries(extensions).flatMap(([type, data]) => {
    const names = known.get(type);
    if (names === undefined || !isObject(data)) return [[type, data]];
    const rest = Object.entries(data).filter(([name]) => !names.includes(name));
    return rest.length > 0 ? [[type, Object.fromEntries(rest)]] : [];
  });
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}
