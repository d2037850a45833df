import type { Finding } from "@audit-record/core";
import { addFinding, type FindingList } from "../range/finding-list.js";
import type { Range, Run } from "../range/range.js";

/** A run, with the range that holds its records' details and the number of records before that range. */
export interface PlacedRun {
  run: Run;
  range: Pick<Range, "file" | "lines" | "hashes" | "records">;
  recordsBefore: number;
}

export function placeRuns({ runs, file, lines, hashes, records }: Range, recordsBefore: number): PlacedRun[] {
  const range = { file, lines, hashes, records };
  return runs.map((run) => ({ run, range, recordsBefore }));
}

/** Adds a finding about a run's first record, and returns the list's own copy if it kept one. */
export function addAtRun(
  list: FindingList,
  found: Finding,
  { run, range, recordsBefore }: PlacedRun,
): Finding | undefined {
  range.records[run.start]?.findings.push(found);
  const record = recordsBefore + run.start + 1;
  return addFinding(list, found, {
    file: range.file,
    line: range.lines[run.start],
    record,
    event_id: run.first.eventId,
  });
}
