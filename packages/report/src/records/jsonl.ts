import type { SeenRecord } from "@audit-record/chain";
import type { Finding } from "@audit-record/core";
import { isObject, printable } from "@audit-record/core/internal";
import type { RecordFormat } from "./format.js";

// This object is never closed, so a verifier finds a torn tail where it ends the export, and a malformed line elsewhere.
const TORN = '{"unreadable":"the original ends here, in the middle of a record or an array"';

/**
 * Formats records one to a line, as stored. Text that cannot be read is carried over as a line that fails verification.
 *
 * @param forTerminal - Also writes invisible characters as JSON escapes, which changes no record's hash.
 */
export function jsonlFormat(forTerminal: boolean): RecordFormat {
  let torn = false;
  return {
    add(seen) {
      // Only a file's last record can be torn, and here another follows it.
      const before = torn ? `${TORN}\n` : "";
      torn = seen.findings.some(({ code }) => code === "torn-tail");
      if (torn) return before;
      const line = lineOf(seen);
      return `${before}${forTerminal ? printable(line.replaceAll("\t", " ")) : line}\n`;
    },
    end({ findings }) {
      const ofFiles = findings.filter(({ record }) => record === undefined);
      const damage = ofFiles.filter(({ code }) => code === "malformed").map((each) => `${standIn(each)}\n`);
      return damage.join("") + (torn || ofFiles.some(({ code }) => code === "torn-tail") ? TORN : "");
    },
  };
}

function lineOf(seen: SeenRecord): string {
  const { text, canonical } = seen;
  if (text === undefined) return standIn(seen);
  if (canonical !== undefined || isJsonObject(text)) {
    // In valid JSON, a line break and the blanks around it are outside every string.
    return /[\r\n]/.test(text)
      ? text
          .split(/[\r\n]+/)
          .map((part) => part.trim())
          .join("")
      : text;
  }
  // Other text could hold raw controls, run on into the next record, or pass for the start of an array.
  return text === printable(text) && text.startsWith("{") && !/[:[,]$/.test(text) ? text : standIn(seen);
}

/**
 * Stands in for unreadable text with a JSON string, which can never pass for a record. The text itself is left out,
 * since a file that was named by mistake may hold a secret.
 */
function standIn({ file, line }: Pick<Finding, "file" | "line">): string {
  return printable(JSON.stringify(`unreadable: ${file}, line ${line}`));
}

function isJsonObject(text: string): boolean {
  try {
    return isObject(JSON.parse(text));
  } catch {
    return false;
  }
}
