import type { Report, SeenRecord } from "@audit-record/chain";
import type { Finding } from "@audit-record/core";
import { finding } from "@audit-record/core/internal";
import { ERASURE_EVENT } from "./erase.js";
import { ErasureLists } from "./erasure-lists.js";
import { digestIn, explainingFailure } from "./layout.js";
import { evidenceDataOf, readEvidence } from "./reader.js";

/** A report lists this many findings of one code, and only counts the rest. */
const MAX_FINDINGS = 100;
const MISMATCH = "The payload in the evidence directory is not the one that this record commits to.";
const MISSING = "This record's payload is not in the evidence directory, and no erasure accounts for it.";
const UNRECORDED =
  "This record's payload is gone, by an erasure that these records do not include. It may be newer, or in another trail.";

/** A report on a trail and its evidence. `audit-record verify --evidence --json` prints the same. */
export interface EvidenceReport extends Report {
  /** How many payloads are in each state. */
  evidence: {
    whole: number;
    cut: number;
    not_kept: number;
    erased: number;
    missing: number;
    mismatch: number;
    /** Of the whole and cut payloads, those that a recorded erasure should have destroyed. */
    not_yet_erased: number;
  };
}

/** Compares the records of one verification with an evidence directory. */
export interface EvidenceCheck {
  /** Give this to the verifier. */
  onRecord(seen: SeenRecord): void;
  /** Adds the findings to the verifier's report. A mismatch fails it, though the chain stays `consistent`. */
  finish(report: Report): EvidenceReport;
}

type Place = Pick<Finding, "file" | "line" | "record" | "event_id">;

/**
 * Checks each payload against its record. One that was changed is the error `evidence-mismatch`, and one that is gone
 * with no recorded erasure is the warning `evidence-missing`.
 *
 * @throws As {@link readEvidence} does.
 * @example
 * ```ts
 * const check = checkEvidence("./evidence");
 * const report = check.finish(await verifyTrail(["./trail"], { extensions, onRecord: check.onRecord }));
 * ```
 */
export function checkEvidence(directory: string): EvidenceCheck {
  const reader = readEvidence(directory);
  const lists = explainingFailure(directory, () => new ErasureLists(directory).refresh());
  const tally = { whole: 0, cut: 0, not_kept: 0, erased: 0, missing: 0, mismatch: 0, not_yet_erased: 0 };
  const findings: Finding[] = [];
  const recordedLists = new Set<string | undefined>();
  /** The payloads that a list names. They wait for the end, since an erasure's record usually comes after theirs. */
  const listed: { digest: string; isGone: boolean; place: Place }[] = [];

  function add(state: "missing" | "mismatch", message: string, place: Place): void {
    if (++tally[state] <= MAX_FINDINGS) findings.push({ ...finding(`evidence-${state}`, message), ...place });
  }

  function onRecord(seen: SeenRecord): void {
    const data = evidenceDataOf(seen.value);
    if (seen.value?.event_type === ERASURE_EVENT) recordedLists.add(digestIn(data.erased_list));
    const { state } = reader.payloadOf(seen.value);
    if (state === "none") return;
    if (state === "not-kept") tally.not_kept++;
    else if (state === "missing") add(state, MISSING, placeOf(seen));
    else if (state === "mismatch") add(state, MISMATCH, placeOf(seen));
    else {
      const digest = digestIn(data.payload_commitment) as string;
      const isGone = state === "erased";
      if (!isGone) tally[state]++;
      if (isGone || lists.naming(digest).length > 0)
        listed.push(structuredClone({ digest, isGone, place: placeOf(seen) }));
    }
  }

  function finish(report: Report): EvidenceReport {
    explainingFailure(directory, () => lists.refresh());
    for (const { digest, isGone, place } of listed.splice(0)) {
      if (lists.naming(digest).some((list) => recordedLists.has(list))) tally[isGone ? "erased" : "not_yet_erased"]++;
      else if (isGone) add("missing", UNRECORDED, place);
    }
    const { missing, mismatch } = tally;
    const positionOf = ({ record }: Finding): number => record ?? Number.MAX_SAFE_INTEGER;
    return {
      ...report,
      ok: report.ok && mismatch === 0 && !(report.options.strict && missing > 0),
      counts: {
        ...report.counts,
        ...(mismatch > 0 && { "evidence-mismatch": mismatch }),
        ...(missing > 0 && { "evidence-missing": missing }),
      },
      findings: [...report.findings, ...findings].sort((a, b) => positionOf(a) - positionOf(b)),
      evidence: { ...tally },
    };
  }

  return { onRecord, finish };
}

function placeOf({ file, line, record, value }: SeenRecord): Place {
  const id: unknown = value?.event_id;
  return { ...(file !== undefined && { file }), line, record, ...(typeof id === "string" && { event_id: id }) };
}
