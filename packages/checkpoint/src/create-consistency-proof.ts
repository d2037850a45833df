import { AuditRecordError } from "@audit-record/core";
import { checkOptionNames, quote } from "@audit-record/core/internal";
import { TreeAnchor } from "./anchor.js";
import { parseCheckpointUnverified } from "./checkpoint-note.js";
import { ConsistencyBuilder, isConsistent } from "./consistency.js";
import type { SignedText } from "./text.js";
import { type TrailVerifier, verifyWithAnchor } from "./trail-verifier.js";
import type { TreeHash } from "./tree.js";

/** The options of {@link createConsistencyProof}. */
export interface CreateConsistencyProofOptions {
  /** The newer checkpoint. Its signature is not checked. */
  checkpoint: SignedText;
  /** How many records the older checkpoint covers. */
  oldSize: number;
}

/** The hashes of a proof, in base64, or why there is none. */
export type CreateConsistencyProofResult = { ok: true; proof: string[] } | { ok: false; message: string };

/**
 * Proves that a checkpoint's records begin with the trail's first `oldSize`, as a witness demands (RFC 6962 §2.1.2).
 * It reads the trail once. On a pruned trail, `oldSize` must be at least the number of records that were removed.
 *
 * @throws `AuditRecordError` with the code `invalid-option`.
 * @example
 * ```ts
 * const result = await createConsistencyProof(verify, { checkpoint, oldSize: 1000 });
 * if (result.ok) console.log(result.proof.join("\n"));
 * ```
 */
export async function createConsistencyProof(
  verify: TrailVerifier,
  options: CreateConsistencyProofOptions,
): Promise<CreateConsistencyProofResult> {
  checkOptionNames(options, ["checkpoint", "oldSize"]);
  const { oldSize } = options;
  const anchor = new ProvingAnchor(options);
  const [checkpoint] = anchor.checkpoints;
  if (checkpoint === undefined) return { ok: false, message: anchor.finish().findings[0]?.message as string };
  if (!Number.isInteger(oldSize) || oldSize < 0 || oldSize > checkpoint.size) {
    const message = `\`oldSize\` must be a whole number from 0 to ${checkpoint.size}, not ${quote(oldSize)}.`;
    throw new AuditRecordError("invalid-option", message);
  }
  if (oldSize === 0 || oldSize === checkpoint.size) return { ok: true, proof: [] };

  await verifyWithAnchor(verify, anchor);
  const { old } = anchor;
  if (old === undefined && anchor.tree.size > oldSize) {
    const message = `The trail was pruned past record ${oldSize}, so a proof from there needs the archive as a source too.`;
    return { ok: false, message };
  }
  // Whatever the report says of later records, a proof that leads to the checkpoint's root is true.
  const proof = old?.builder.proof() ?? [];
  if (old !== undefined && isConsistent({ size: oldSize, root: old.root }, checkpoint, proof))
    return { ok: true, proof };
  return { ok: false, message: "The trail does not begin with the records that the checkpoint covers." };
}

class ProvingAnchor extends TreeAnchor {
  /** The old tree's root and the proof from it, once the trail has passed its size. */
  old: { root: TreeHash; builder: ConsistencyBuilder } | undefined;
  readonly #oldSize: number;

  constructor({ checkpoint, oldSize }: CreateConsistencyProofOptions) {
    super([checkpoint], parseCheckpointUnverified);
    this.#oldSize = oldSize;
  }

  override onHash(hash: string): void {
    const { tree } = this;
    if (tree.size === this.#oldSize) this.old = { root: tree.root(), builder: new ConsistencyBuilder(tree) };
    if (tree.size < (this.checkpoints[0]?.size ?? 0)) this.old?.builder.append(hash);
    super.onHash(hash);
  }
}
