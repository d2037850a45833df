import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { type Range, RangeBuilder, type RangeSettings } from "../range/range.js";
import type { VerifyOptions } from "./options.js";
import type { Report } from "./report.js";
import { verifyRanges } from "./verify-ranges.js";

type Texts = Iterable<string> | AsyncIterable<string>;

const RANGE_LENGTH = 1 << 18;
const BLANK = /^[ \t\r\n]*$/;

/**
 * Verifies a stream of records (§2.6). Each is JSON text, because a parsed object hides repeated keys. Blank lines are
 * skipped. Only an array is read a second time, to give a `broken-link` its `kind`.
 *
 * @throws `invalid-option`, or as {@link checkManifest} does. A fault in a record is a finding, never an exception.
 * @example
 * ```ts
 * const report = await verifyChain(text.split("\n"), { extensions });
 * if (!report.ok) console.log(report.findings);
 * ```
 */
export async function verifyChain(texts: Texts, options: VerifyOptions): Promise<Report> {
  if (typeof texts === "string") {
    throw new AuditRecordError("invalid-option", "Expected a list of records, got one string. Split it into lines.");
  }
  const read = (settings: RangeSettings): AsyncIterable<Range> => readRanges(texts, settings);
  return verifyRanges({ read, repeatable: Array.isArray(texts), files: [] }, options);
}

async function* readRanges(texts: Texts, settings: RangeSettings): AsyncGenerator<Range> {
  const builder = new RangeBuilder(settings);
  let line = 0;
  let length = 0;
  for await (const text of texts) {
    line++;
    if (typeof text !== "string") {
      throw new AuditRecordError("invalid-option", `Expected record ${line} as JSON text, got ${quote(text)}.`);
    }
    if (BLANK.test(text)) continue;
    builder.add(builder.check(text), line, text);
    length += text.length;
    if (length < RANGE_LENGTH) continue;
    length = 0;
    yield builder.finish();
  }
  yield builder.finish();
}
