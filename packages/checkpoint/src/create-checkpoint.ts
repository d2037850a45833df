import type { Report } from "@audit-record/chain";
import { AuditRecordError } from "@audit-record/core";
import { checkOptionNames } from "@audit-record/core/internal";
import { type CheckpointSource, KEY_OPTIONS, TreeAnchor } from "./anchor.js";
import { openCheckpoint, signCheckpoint } from "./checkpoint-note.js";
import { parseSigningKey } from "./keys.js";
import { type TrailVerifier, verifyWithAnchor } from "./trail-verifier.js";

/** The options of {@link createCheckpoint}. */
export interface CreateCheckpointOptions {
  /** The trail's private key. Its name becomes the checkpoint's origin. */
  signingKey: string;
  /** The last checkpoint that this key signed, or `null` the first time. It has no default, so it cannot be forgotten. */
  previous: CheckpointSource | null;
}

/** A signed checkpoint with the key that checks it, or a refusal whose reasons are the report's findings. */
export type CreateCheckpointResult =
  { ok: true; checkpoint: string; verifierKey: string; report: Report } | { ok: false; report: Report };

/**
 * Signs the size and Merkle root of a trail, but only if it is consistent and extends the previous checkpoint.
 * Records need not conform: a trail with an invalid record is as worth protecting as any other.
 *
 * @throws `AuditRecordError` with the code `invalid-key` or `invalid-option`.
 * @example
 * ```ts
 * const result = await createCheckpoint((observers) => verifyChain(lines, { extensions, ...observers }), {
 *   signingKey,
 *   previous: null,
 * });
 * if (result.ok) await writeFile("trail.checkpoint", result.checkpoint);
 * ```
 */
export async function createCheckpoint(
  verify: TrailVerifier,
  options: CreateCheckpointOptions,
): Promise<CreateCheckpointResult> {
  checkOptionNames(options, [...KEY_OPTIONS, "previous"], {
    key: "Give the private key as `signingKey`.",
    checkpoint: "Give the last checkpoint as `previous`.",
  });
  const { signingKey, previous } = options;
  if (previous === undefined) {
    throw new AuditRecordError("invalid-option", "`previous` must be the last checkpoint, or null for the first.");
  }
  const signer = parseSigningKey(signingKey);
  const anchor = new TreeAnchor(previous === null ? [] : [previous], (text) => openCheckpoint(text, [signer]));
  const report = await verifyWithAnchor(verify, anchor);
  if (!report.consistent) return { ok: false, report };
  return { ok: true, checkpoint: signCheckpoint(anchor.tree, signer), verifierKey: signer.verifierKey, report };
}
