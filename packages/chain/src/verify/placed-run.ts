import type { Place } from "../range/finding-list.js";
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

/** Where a run's first record is. */
export function placeOf({ run, range, recordsBefore }: PlacedRun): Place {
  const record = recordsBefore + run.start + 1;
  return { file: range.file, line: range.lines[run.start], record, event_id: run.first.eventId };
}
