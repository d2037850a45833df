import { AuditRecordError } from "@audit-record/core";
import type { Entry } from "../entry.js";
import type { Gaps } from "../gaps.js";
import { derivedId } from "../ids.js";
import { countEvents, type Report } from "../report.js";
import type { SegmentContents } from "./format.js";
import type { SegmentFile } from "./segment-file.js";

/** What can be written of a segment. */
export interface Recovered {
  entries: Entry[];
  /** How many entries are damaged or gone. */
  lost: number;
  /** The record that says so. */
  gap: Entry | undefined;
}

/** What is known of a segment from outside its text. */
export interface SegmentFacts {
  /** Its entries were made between these times. */
  from: string;
  to: string;
  /** The fields that its writer's gap records carry as null, if that is not this recorder. */
  nullFields?: readonly string[];
}

/** Separates a segment's intact entries from its losses, reports those, and makes their gap record. */
export function recoverSegment(
  file: SegmentFile,
  { entries: byIndex, length, hasDamagedLines }: SegmentContents,
  facts: SegmentFacts,
  { gaps, report }: { gaps: Gaps; report: Report },
): Recovered {
  const entries = byIndex.filter(() => true);
  const lost = length - entries.length;
  if (lost === 0) {
    const message = `The journal file ${file.path} has a line that is no entry. None of its entries is missing.`;
    if (hasDamagedLines) report(new AuditRecordError("journal-damaged", message));
    return { entries, lost, gap: undefined };
  }

  // The lost entries were made between their intact neighbours.
  const indexes = Array.from({ length }, (_, index) => index).filter((index) => byIndex[index] === undefined);
  const [from = facts.from, to = facts.to] = [
    byIndex[(indexes[0] as number) - 1]?.occurredAt ?? facts.from,
    byIndex[(indexes.at(-1) as number) + 1]?.occurredAt ?? facts.to,
  ].sort();
  const message = `The journal file ${file.path} is torn or damaged: ${countEvents(lost)} lost. An audit_gap record says so.`;
  report(new AuditRecordError("journal-damaged", message));
  // Every drainer gives the gap the same id, so it too is written exactly once.
  const [, latest = to] = [entries.at(-1)?.occurredAt ?? to, to].sort();
  const stamp = { event_id: derivedId(file.id), occurred_at: latest };
  return { entries, lost, gap: gaps.toEntry({ lost, from, to, cause: "journal-damage" }, stamp, facts.nullFields) };
}
