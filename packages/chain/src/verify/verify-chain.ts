import { AuditRecordError, type Extension } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { isOwnManifest } from "../manifest.js";
import { type Range, RangeBuilder, type RangeSettings } from "../range/range.js";
import { checkVerifyOptions, type VerifyOptions } from "./options.js";
import type { Report } from "./report.js";
import { verifyRanges } from "./verify-ranges.js";

type Texts = Iterable<string> | AsyncIterable<string>;

const RANGE_LENGTH = 1 << 18;
// One object of options may serve verifyTrail too. These two cannot change a verdict.
const HARMLESS_OPTIONS = ["threads", "onProgress"];
const SPLIT_INTO_LINES = "Split the stream into lines, as readline does, or give it to verifyTrail as a source.";
const LINES_MEET = /\}\r?\n\{/;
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
export function verifyChain<E extends Extension>(texts: Texts, options: VerifyOptions<E>): Promise<Report>;
export async function verifyChain(texts: Texts, options: VerifyOptions): Promise<Report> {
  if (typeof texts === "string") {
    throw new AuditRecordError("invalid-option", "Expected a list of records, got one string. Split it into lines.");
  }
  if (!(Symbol.iterator in Object(texts) || Symbol.asyncIterator in Object(texts))) {
    throw new AuditRecordError("invalid-option", `Expected a list of records, got ${quote(texts)}.`);
  }
  checkVerifyOptions(options, HARMLESS_OPTIONS);
  const fromStore = options.normalizedOnly !== false && isOwnManifest(options.manifest);
  const read = (settings: RangeSettings): AsyncIterable<Range> => readRanges(texts, settings, fromStore);
  return verifyRanges({ read, repeatable: Array.isArray(texts), files: [], findings: [] }, options);
}

async function* readRanges(texts: Texts, settings: RangeSettings, fromStore: boolean): AsyncGenerator<Range> {
  const builder = new RangeBuilder(settings);
  let line = 0;
  let length = 0;
  for await (const text of texts) {
    line++;
    if (typeof text !== "string") {
      throw new AuditRecordError(
        "invalid-option",
        `Expected record ${line} as JSON text, got ${(text as unknown) instanceof Uint8Array ? `bytes. ${SPLIT_INTO_LINES}` : `${quote(text)}.`}`,
      );
    }
    if (BLANK.test(text)) continue;
    const checked = builder.check(text, fromStore);
    if (checked.findings[0]?.code === "malformed" && !Array.isArray(texts) && LINES_MEET.test(text)) {
      const message = `Expected one record in each string, but string ${line} is a chunk of several lines. ${SPLIT_INTO_LINES}`;
      throw new AuditRecordError("invalid-option", message);
    }
    builder.add(checked, line, text);
    length += text.length;
    if (length < RANGE_LENGTH) continue;
    length = 0;
    yield builder.finish();
  }
  yield builder.finish();
}
