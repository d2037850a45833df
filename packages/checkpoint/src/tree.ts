// The Merkle tree of RFC 6962 §2.1, built from a stream of leaves.
//
// A tree of n leaves is made of perfect subtrees, one for each set bit of n: 13 leaves make subtrees of 8, 4 and 1.
// Only their roots, the peaks, are kept. Appending a leaf merges peaks of equal size, as adding 1 carries in binary.
import type { TreeStart } from "@audit-record/chain";
import { hashChildren, sha256 } from "#crypto";

/** A SHA-256 value in base64, as notes and proofs write it. Two can be compared with `===`. */
export type TreeHash = string;

/** An RFC 6962 Merkle tree that takes leaves in order and keeps one hash for each set bit of its size. */
export class MerkleTree {
  #size = 0;
  readonly #peaks: TreeHash[] = [];

  get size(): number {
    return this.#size;
  }

  /** The roots of the perfect subtrees that make up the tree, from the left. */
  get peaks(): readonly TreeHash[] {
    return this.#peaks;
  }

  /** Takes the hashes that stand for the first leaves, in place of the leaves themselves. */
  resume({ size, peaks }: TreeStart): void {
    this.#size = size;
    this.#peaks.splice(0, this.#peaks.length, ...peaks);
  }

  append(leaf: string): void {
    let node = leafHash(leaf);
    // This divides rather than shifts, since JavaScript's bit operators stop at 2^32.
    for (let filled = this.#size; filled % 2 === 1; filled = (filled - 1) / 2) {
      node = nodeHash(this.#peaks.pop() as TreeHash, node);
    }
    this.#peaks.push(node);
    this.#size++;
  }

  root(): TreeHash {
    if (this.#size === 0) return sha256("");
    return this.#peaks.reduceRight((right, left) => nodeHash(left, right));
  }
}

/** The hash of a leaf. Its input begins with 0x00 and that of a node with 0x01, so neither can pass for the other. */
export function leafHash(leaf: string): TreeHash {
  return sha256(`\0${leaf}`);
}

/** The hash of the parent of two nodes. */
export function nodeHash(left: TreeHash, right: TreeHash): TreeHash {
  return hashChildren(left, right);
}
