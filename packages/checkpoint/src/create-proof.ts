import type { Report, SeenRecord } from "@audit-record/chain";
import { checkOptionNames, normalizeString, quote } from "@audit-record/core/internal";
import { type CheckpointSource, KEY_ADVICE, KEY_OPTIONS, TreeAnchor, type TrustOptions } from "./anchor.js";
import { encodeUtf8 } from "./bytes.js";
import { type Checkpoint, openCheckpoint, parseCheckpointUnverified } from "./checkpoint-note.js";
import { PathBuilder } from "./inclusion.js";
import { parseVerifierKeys } from "./keys.js";
import { formatProof } from "./proof-text.js";
import { ignoredObserversError, type TrailVerifier, verifyWithAnchor } from "./trail-verifier.js";
import { MerkleTree } from "./tree.js";

/** The options of {@link createProof}. Without a `verifierKey`, the signature is left to the proof's reader. */
export interface CreateProofOptions extends Partial<TrustOptions> {
  /** The `event_id` of the record to prove. */
  eventId: string;
  /** A checkpoint that covers the record. The trail may have grown since. */
  checkpoint: CheckpointSource;
}

/** A proof, or why there is none. With `inconsistent`, the details are the report's findings. */
export type CreateProofResult =
  | { ok: true; proof: string; report: Report }
  | {
      ok: false;
      reason: "inconsistent" | "event-not-found" | "event-not-covered" | "event-repeated";
      message: string;
      report: Report;
    };

/**
 * Proves that one record is among those that a checkpoint covers. The proof holds that record's canonical form, and
 * only hashes of the others. It reads the trail once, and keeps a logarithmic number of hashes.
 *
 * @throws `AuditRecordError` with the code `invalid-key` or `invalid-option`.
 * @example
 * ```ts
 * const result = await createProof((observers) => verifyChain(lines, { extensions, ...observers }), {
 *   eventId: "e3",
 *   checkpoint,
 * });
 * if (result.ok) await writeFile("e3.tlog-proof", result.proof);
 * ```
 */
export async function createProof(verify: TrailVerifier, options: CreateProofOptions): Promise<CreateProofResult> {
  checkOptionNames(options, [...KEY_OPTIONS, "eventId", "checkpoint"], KEY_ADVICE);
  const keys = options.verifierKey === undefined ? undefined : parseVerifierKeys(options.verifierKey);
  const anchor = new TreeAnchor(
    [options.checkpoint],
    keys ? (text) => openCheckpoint(text, keys) : parseCheckpointUnverified,
  );
  const search = new RecordSearch(options.eventId, anchor.checkpoints[0]?.size ?? 0);
  const report = await verifyWithAnchor(verify, anchor, { onRecord: (seen) => search.add(seen) });
  if (!report.consistent) {
    const message = "The trail is broken, or does not match the checkpoint.";
    return { ok: false, reason: "inconsistent", message, report };
  }
  if (search.records !== report.records) throw ignoredObserversError();

  const { size, note } = anchor.checkpoints[0] as Checkpoint;
  const { first, second, found } = search;
  const id = quote(options.eventId);
  if (first === undefined) {
    return { ok: false, reason: "event-not-found", message: `No record has the event_id ${id}.`, report };
  }
  if (found === undefined) {
    const message = `The event ${id} is record ${first + 1}, but the checkpoint covers only ${size}: use a later one.`;
    return { ok: false, reason: "event-not-covered", message, report };
  }
  // A repeated id after the checkpoint is ignored. Otherwise anyone who can append could block a proof.
  if (second !== undefined && second < size) {
    const message = `Records ${first + 1} and ${second + 1} both have the event_id ${id}, so it names no single record.`;
    return { ok: false, reason: "event-repeated", message, report };
  }
  const proof = formatProof({ extra: encodeUtf8(found.canonical), index: first, path: found.builder.path(), note });
  return { ok: true, proof, report };
}

/** Looks for an id among the records as they pass, and builds the path of the first that has it. */
class RecordSearch {
  records = 0;
  /** The indexes of the first two records with the id. */
  first: number | undefined;
  second: number | undefined;
  /** The first record with the id, if the checkpoint covers it. */
  found: { canonical: string; builder: PathBuilder } | undefined;
  /** The tree of the records before that one. */
  readonly #before = new MerkleTree();
  readonly #eventId: string;
  readonly #coveredRecords: number;

  constructor(eventId: string, size: number) {
    const normalized = normalizeString(eventId);
    this.#eventId = typeof normalized === "string" ? normalized : eventId;
    this.#coveredRecords = size;
  }

  add({ value, canonical }: SeenRecord): void {
    const index = this.records++;
    // A record that has no hash makes the report inconsistent, and then no proof is made.
    if (typeof value?.event_hash !== "string" || canonical === undefined) return;
    const matches = value.event_id === this.#eventId;
    if (this.first !== undefined) {
      if (matches) this.second ??= index;
      this.found?.builder.append(value.event_hash);
    } else if (matches) {
      this.first = index;
      if (index < this.#coveredRecords)
        this.found = { canonical, builder: new PathBuilder(this.#before, this.#coveredRecords) };
    } else if (index < this.#coveredRecords) {
      this.#before.append(value.event_hash);
    }
  }
}
