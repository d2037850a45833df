// What a `trail_pruned` record says of the records that were removed from the start of its chain. One of its strings is
//
//   pruned=<how many in all> last=<the event_hash of the last> peaks=<tree hash>,<tree hash>,…
//
// The statement is part of a record, so the chain protects it and every export carries it.

/** The event type of the record that accounts for a pruned start. */
export const PRUNED_EVENT_TYPE = "trail_pruned";

const STATEMENT = /"pruned=([1-9]\d{0,14}) last=([0-9a-f]{64}) peaks=((?:[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=,?)+)"/;

/** The first records of a trail, as the few hashes that stand for them in its Merkle tree (RFC 6962). */
export interface TreeStart {
  /** How many records they are. */
  size: number;
  /** The roots of their perfect subtrees in base64, from the left: one for each set bit of `size`. */
  peaks: readonly string[];
}

/** The records that were removed. */
export interface Pruning extends TreeStart {
  /** The `event_hash` of the last one, to which the first remaining record links. */
  last: string;
}

/** The statement for a `trail_pruned` record. */
export function formatPruning({ size, last, peaks }: Pruning): string {
  return `pruned=${size} last=${last} peaks=${peaks.join(",")}`;
}

/** Reads the statement in the canonical form of a `trail_pruned` record, if it has a well-formed one. */
export function parsePruning(canonical: string): Pruning | undefined {
  const [, size, last, hashes] = STATEMENT.exec(canonical) ?? [];
  if (last === undefined || hashes === undefined) return undefined;
  const pruning = { size: Number(size), last, peaks: hashes.split(",") };
  return isTreeStart(pruning) ? pruning : undefined;
}

/** Whether a value has as many tree hashes as its size calls for. */
export function isTreeStart({ size, peaks }: TreeStart): boolean {
  if (!Number.isSafeInteger(size) || size < 0 || !Array.isArray(peaks)) return false;
  const setBits = size.toString(2).replaceAll("0", "").length;
  return peaks.length === setBits && peaks.every((peak) => /^[A-Za-z0-9+/]{43}=$/.test(peak));
}
