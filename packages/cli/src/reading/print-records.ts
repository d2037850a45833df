import type { Report, SeenRecord } from "@audit-record/chain";
import type { Finding } from "@audit-record/core";
import type { TrailFlags, VerdictFlags } from "../commands/trail-options.js";
import { EXIT } from "../exit.js";
import type { Invocation } from "../io.js";
import { print } from "../output.js";
import { type ReadOptions, readTrail } from "../read-trail.js";
import { say, sayFindings } from "../say.js";
import { breaksChain } from "../verify/breaks-chain.js";
import { describeVerdict } from "../verify/verdict.js";
import { count } from "../verify/words.js";
import type { RecordFilter } from "./filter.js";
import type { RecordFormat } from "./format.js";

/** What a format may depend on: the extensions and the manifest that the trail is verified against. */
type TrailContext = Parameters<NonNullable<ReadOptions["onStart"]>>[0];

interface Printing {
  filter: RecordFilter;
  start(context: TrailContext): RecordFormat | Promise<RecordFormat>;
}

const BATCH_LENGTH = 64 * 1024;
const READER_LEFT = new Error("Standard output was closed.");

/**
 * Verifies a trail and prints its records as they pass, no faster than they are taken. It gives the exit status, and
 * the report unless the reader left early.
 */
export async function printRecords(
  io: Invocation,
  sources: string[],
  flags: TrailFlags & VerdictFlags,
  { filter, start }: Printing,
): Promise<{ status: number; report?: Report }> {
  let format: RecordFormat | undefined;
  let batch = "";
  let matched = 0;
  const errors: Finding[] = [];

  const flush = async (): Promise<void> => {
    const text = batch;
    batch = "";
    if (!(await print(io, text))) throw READER_LEFT;
  };
  const onRecord = (seen: SeenRecord): Promise<void> | undefined => {
    if (seen.findings.length > 0) errors.push(...seen.findings.filter((each) => failsTrail(each, flags)));
    if (!filter.accepts(seen.value)) return undefined;
    matched++;
    batch += format?.add(seen);
    return batch.length < BATCH_LENGTH ? undefined : flush();
  };
  const onStart = async (context: TrailContext): Promise<void> => {
    format = await start(context);
  };

  const report = await readTrail(io, sources, flags, { onStart, onRecord }).catch((error: unknown) => {
    if (error !== READER_LEFT) throw error;
  });
  if (!report) {
    // The rest goes unread, but a fault among the records already printed must not pass in silence.
    if (errors.length > 0) warn(io, { findings: errors, counts: {} }, "The trail fails verification.");
    return { status: errors.length > 0 ? EXIT.fail : EXIT.pass };
  }
  await print(io, batch + format?.end(report));
  if (filter.active && matched === 0) say(io, `None of the ${count(report.records, "record")} matches.`);
  if (filter.undecided > 0)
    say(io, `Warning: left out ${count(filter.undecided, "record")} that the filter could not read.`);
  if (!report.ok) warn(io, report, describeVerdict(report));
  else if (report.counts["recorded-gap"])
    say(io, "Warning: the recorder says that it lost events: see its audit_gap records.");
  return { status: report.ok ? EXIT.pass : EXIT.fail, report };
}

function failsTrail(finding: Finding, { integrityOnly }: VerdictFlags): boolean {
  return integrityOnly ? breaksChain(finding) : finding.severity === "error";
}

function warn(io: Invocation, found: Pick<Report, "findings" | "counts">, verdict: string): void {
  sayFindings(io, found);
  say(io, `Warning: ${verdict} Do not rely on this output.`);
}
