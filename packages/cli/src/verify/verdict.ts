import type { Report } from "@audit-record/chain";
import type { TrailFlags, VerdictFlags } from "../commands/trail-options.js";
import { breaksChain } from "./breaks-chain.js";
import { count } from "./words.js";

/** The verdict as one sentence. */
export function describeVerdict({ ok, consistent, conforming, findings }: Report): string {
  if (!consistent) {
    // A wrong key is no evidence against the trail.
    return findings.filter(breaksChain).every(({ code }) => code === "checkpoint-untrusted")
      ? "Every hash and link holds, but a checkpoint is damaged, forged, or not signed with the given key."
      : "The trail is not intact: it was altered, is incomplete, or was written wrongly.";
  }
  if (!conforming) {
    const found = "Every hash and link holds, but the trail does not conform to the contract";
    return ok ? `${found}, which --integrity-only lets pass.` : `${found}.`;
  }
  const found = "Every hash and link holds, and every record conforms to the contract";
  return ok ? `${found}.` : `${found}, but --strict fails on the warnings.`;
}

/** What a consistent trail still leaves open, a sentence each. */
export function describeLimits(report: Report, { after, allowSegments }: TrailFlags & VerdictFlags): string[] {
  const { records, anchored, segments } = report;
  const limits: string[] = [];
  if (anchored === 0) {
    limits.push(
      "Without a head or checkpoint from earlier, a cut tail or a full rewrite would pass too. Keep the head hash elsewhere, and give it with --head next time.",
    );
  } else if (anchored < records) {
    limits.push(
      `No head or checkpoint vouches for the other ${count(records - anchored, "record")}: a cut or a rewrite there would pass too.`,
    );
  } else limits.push("Records written after the head or checkpoint could have been cut.");
  if (segments > 1) {
    limits.push(
      `Nothing in the records ties the ${segments} segments together: only a checkpoint would show that one was cut, removed or planted.`,
    );
  } else if (allowSegments) {
    limits.push(
      "Nothing in the records ties segments together: only a checkpoint would show that others were removed.",
    );
  }
  if (after !== undefined) limits.push("The records before the hash given with --after were not checked.");
  return limits;
}
