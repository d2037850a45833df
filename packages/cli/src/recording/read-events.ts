import { isUtf8 } from "node:buffer";
import { AuditRecordError } from "@audit-record/core";
import { parseObject } from "@audit-record/core/internal";
import { MAX_RECORD_BYTES } from "@audit-record/recorder/internal";

const NEWLINE = 0x0a;
const BLANK = /^[ \t\r]*$/;
const NOT_UTF8_TEXT: Record<string, string> = { fffe: "UTF-16", feff: "UTF-16", "1f8b": "gzip" };

/** A line of the input that is not blank: an object, or why it is none. */
export type InputLine = { number: number; size: number } & ({ event: object } | { problem: string });

/** Reads JSON Lines, and gives together all the lines that arrived together. A line over the limit is not held. */
export async function* readEvents(input: AsyncIterable<Buffer>): AsyncGenerator<InputLine[]> {
  let number = 0;
  let held: Buffer[] = [];
  let heldSize = 0;

  const endLine = (end: Buffer): InputLine[] => {
    const size = heldSize + end.length;
    const bytes = held.length === 0 ? end : Buffer.concat([...held, end]);
    held = [];
    heldSize = 0;
    if (++number === 1) checkEncoding(bytes);
    return size > MAX_RECORD_BYTES ? [{ number, size: 0, problem: "It is over 16 MiB." }] : parseLine(bytes, number);
  };

  for await (const chunk of input) {
    const lines: InputLine[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      lines.push(...endLine(chunk.subarray(start, end)));
      start = end + 1;
    }
    heldSize += chunk.length - start;
    if (heldSize > MAX_RECORD_BYTES) held = [];
    else if (start < chunk.length) held.push(chunk.subarray(start));
    if (lines.length > 0) yield lines;
  }
  yield endLine(Buffer.alloc(0));
}

function parseLine(bytes: Buffer, number: number): InputLine[] {
  const size = bytes.length;
  const decoded = bytes.toString();
  if (decoded.includes("\ufffd") && !isUtf8(bytes)) return [{ number, size, problem: "It is not valid UTF-8." }];
  // On any line, since files that each begin with one may have been joined.
  const text = decoded.startsWith("\ufeff") ? decoded.slice(1) : decoded;
  if (BLANK.test(text)) return [];
  const parsed = parseObject(text);
  return [parsed.ok ? { number, size, event: parsed.value } : { number, size, problem: parsed.finding.message }];
}

function checkEncoding(firstLine: Buffer): void {
  const found = NOT_UTF8_TEXT[firstLine.toString("hex", 0, 2)];
  if (found === undefined) return;
  throw new AuditRecordError("unreadable-input", `Standard input is ${found}. Give JSON Lines in UTF-8.`);
}
