import type { Finding, FindingCode } from "@audit-record/core";

const KEPT_OF_EACH_CODE = 100;

/** All findings counted, and the first of each code kept, so that a wholly broken trail needs no more memory. */
export interface FindingList {
  kept: Finding[];
  counts: Partial<Record<FindingCode, number>>;
}

/** Where a record is. */
export type Place = Pick<Finding, "file" | "line" | "record" | "event_id">;

export function emptyFindingList(): FindingList {
  return { kept: [], counts: {} };
}

/** Whether a further finding of this code would only be counted. */
export function isFull(list: FindingList, code: FindingCode): boolean {
  return (list.counts[code] ?? 0) >= KEPT_OF_EACH_CODE;
}

/** Counts a finding, and returns the list's own copy if it kept one. */
export function addFinding(list: FindingList, found: Finding, place: Place = {}): Finding | undefined {
  const count = (list.counts[found.code] ?? 0) + 1;
  list.counts[found.code] = count;
  if (count > KEPT_OF_EACH_CODE) return undefined;
  const { code, severity, requirement, file, line, record, event_id, pointer, kind, message } = { ...found, ...place };
  const fields = Object.entries({ code, severity, requirement, file, line, record, event_id, pointer, kind, message });
  const kept = Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as unknown as Finding;
  list.kept.push(kept);
  return kept;
}

/** Adds the findings of a range that comes after `recordsBefore` records. */
export function mergeFindings(
  list: FindingList,
  later: FindingList,
  file: string | undefined,
  recordsBefore: number,
): void {
  const totals = Object.entries(later.counts).map(([code, count]) => [
    code,
    count + (list.counts[code as FindingCode] ?? 0),
  ]);
  for (const found of later.kept)
    addFinding(list, found, { file, record: found.record && found.record + recordsBefore });
  Object.assign(list.counts, Object.fromEntries(totals));
}
