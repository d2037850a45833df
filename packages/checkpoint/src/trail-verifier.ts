import type { Report, VerifyOptions } from "@audit-record/chain";
import { AuditRecordError } from "@audit-record/core";
import type { TreeAnchor } from "./anchor.js";

/**
 * Verifies a trail, wherever it is kept, with the given observers among its options.
 *
 * @example
 * ```ts
 * const fromLines: TrailVerifier = (observers) => verifyChain(lines, { extensions, ...observers });
 * const fromFiles: TrailVerifier = (observers) => verifyTrail(["./export"], { extensions, ...observers });
 * ```
 */
export type TrailVerifier = (observers: Pick<VerifyOptions, "anchors" | "onRecord">) => Promise<Report>;

/** Runs the caller's verifier, and makes sure that its report is about the records that the anchor saw. */
export async function verifyWithAnchor(
  verify: TrailVerifier,
  anchor: TreeAnchor,
  { anchors = [], ...observers }: Pick<VerifyOptions, "anchors" | "onRecord"> = {},
): Promise<Report> {
  const report = await verify({ anchors: [anchor, ...anchors], ...observers });
  const size = report.records + (report.pruned ?? 0);
  if (report.consistent && !(anchor.finished && anchor.tree.size === size)) throw ignoredObserversError();
  return report;
}

/** The error for a {@link TrailVerifier} that ignored its argument. */
export function ignoredObserversError(): AuditRecordError {
  return new AuditRecordError("invalid-option", "The function must pass all its observers on to the verifier.");
}
