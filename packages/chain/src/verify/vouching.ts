// What outsiders say about an anchor, and the demands that a caller can make of it.
import type { Finding } from "@audit-record/core";
import { finding } from "@audit-record/core/internal";
import type { VerifyOptions } from "./options.js";

/** An outsider whose signature on a checkpoint was verified. */
export interface Voucher {
  /** A timestamp shows that the checkpoint existed. A witness also says that it signed no other history. */
  kind: "timestamp" | "witness";
  /** The subject of the authority's certificate, or the witness's name. */
  name: string;
  /** The time that it signed, in ISO 8601 and UTC. */
  time: string;
}

/** What outsiders have said of the records that an anchor covers. Times are in ISO 8601 and UTC. */
export interface Vouching {
  by: Voucher[];
  /** The earliest time by which they had vouched. */
  since: string;
  /** The latest time at which all whom the verifier demands had vouched afresh. An anchor's age is counted from it. */
  renewed: string;
}

/** Joins what was said of several checkpoints of one size, or gives `undefined` if nothing was. */
export function joinVouching(all: readonly Vouching[]): Vouching | undefined {
  const [first, ...others] = all;
  if (first === undefined) return undefined;
  let { since, renewed } = first;
  for (const other of others) {
    if (Date.parse(other.since) < Date.parse(since)) since = other.since;
    if (Date.parse(other.renewed) > Date.parse(renewed)) renewed = other.renewed;
  }
  // An outsider who signed several of them is listed once, with its earliest time.
  const latestFirst = all.flatMap(({ by }) => by).sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
  const distinct = new Map(latestFirst.map((voucher) => [`${voucher.kind} ${voucher.name}`, voucher]));
  const by = [...distinct.values()].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  return { by, since, renewed };
}

/** How far ahead of this machine's clock an outsider's date may be, in milliseconds. A later date never counts. */
export const CLOCK_TOLERANCE = 5 * 60_000;

/** The findings for `requireAnchored` and `maxAgeSeconds`, about a trail that is consistent. */
export function unmetDemands(
  { requireAnchored, maxAgeSeconds, anchors, head }: VerifyOptions,
  { records, anchored, vouching }: { records: number; anchored: number; vouching: Vouching | undefined },
): Finding[] {
  const findings: Finding[] = [];
  if (requireAnchored && !anchors?.length && head === undefined) {
    findings.push(finding("not-anchored", "The trail must be anchored, but it has no checkpoint or head hash."));
  } else if (requireAnchored && anchored < records) {
    const message = `Every record must be anchored, but a checkpoint or head hash vouches for only ${anchored} of ${records}.`;
    findings.push(finding("not-anchored", message));
  }
  const staleness = maxAgeSeconds === undefined ? undefined : explainStaleness(vouching, maxAgeSeconds);
  if (staleness !== undefined) findings.push(finding("checkpoint-stale", staleness));
  return findings;
}

function explainStaleness(vouching: Vouching | undefined, maxAgeSeconds: number): string | undefined {
  if (vouching === undefined) {
    return "No verified timestamp or witness dates the largest checkpoint, so its age is unknown. Give a checkpoint with `timestampRoots` or `witnessPolicy`.";
  }
  const age = Date.now() - Date.parse(vouching.renewed);
  if (age >= -CLOCK_TOLERANCE && age <= maxAgeSeconds * 1000) return undefined;
  return age < 0
    ? `The largest checkpoint is dated ${vouching.renewed}, which is in the future.`
    : `The largest checkpoint was last vouched for at ${vouching.renewed}, ${describeSeconds(age / 1000)} ago, and may be at most ${describeSeconds(maxAgeSeconds)} old. Newer records may have been cut.`;
}

function describeSeconds(seconds: number): string {
  const units = [["days", 86_400] as const, ["hours", 3600] as const, ["minutes", 60] as const];
  const [unit, length] = units.find(([, length]) => seconds >= 2 * length) ?? ["seconds", 1];
  return `${Number((seconds / length).toFixed(1))} ${unit}`;
}
