import { AuditRecordError } from "@audit-record/core";
import type { TreeStart } from "../pruning.js";
import type { Anchor } from "./options.js";

const HASHES_PER_CHUNK = 4096;

/**
 * Passes hashes to the anchors. On a pruned trail an anchor must first hear what stands for the removed records, and
 * the record that says so comes later, so the hashes are kept until then.
 */
export class AnchorFeed {
  /** Full chunks are joined, because a single hash is a slice that would keep its record's text in memory. */
  private waiting: { chunks: string[]; hashes: string[] } | undefined;

  constructor(private readonly anchors: readonly Anchor[]) {}

  /** Keeps all hashes back until {@link release}. */
  hold(): void {
    if (this.anchors.length > 0) this.waiting = { chunks: [], hashes: [] };
  }

  add(hash: string): void {
    if (this.waiting === undefined) for (const anchor of this.anchors) anchor.onHash(hash);
    else if (this.waiting.hashes.push(hash) === HASHES_PER_CHUNK) {
      this.waiting.chunks.push(this.waiting.hashes.splice(0).join("\n"));
    }
  }

  /** Passes on the hashes that were kept, after the start if one was found. */
  release(start?: TreeStart): void {
    const { waiting } = this;
    if (waiting === undefined) return;
    this.waiting = undefined;
    if (start !== undefined) for (const anchor of this.anchors) resume(anchor, start);
    for (const chunk of waiting.chunks) for (const hash of chunk.split("\n")) this.add(hash);
    for (const hash of waiting.hashes) this.add(hash);
  }
}

function resume(anchor: Anchor, start: TreeStart): void {
  if (anchor.resume === undefined) {
    throw new AuditRecordError(
      "invalid-option",
      "The trail is pruned, and an anchor with no `resume` cannot check it.",
    );
  }
  anchor.resume(start);
}
