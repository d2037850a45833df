import { hash } from "node:crypto";

/** A SHA-256 value in base64: the spelling of notes and proofs, and comparable with `===`. */
export type TreeHash = string;

/** An RFC 6962 Merkle tree that takes leaves in order and keeps one hash for each set bit of its size. */
export class Tree {
  #size = 0;
  readonly #peaks: TreeHash[] = [];

  get size(): number {
    return this.#size;
  }

  /** The roots of the perfect subtrees that make up the tree, from the left. */
  get peaks(): readonly TreeHash[] {
    return this.#peaks;
  }

  append(leaf: string): void {
    let node = leafHash(leaf);
    // Division, since JavaScript's bit operators stop at 2^32.
    for (let filled = this.#size; filled % 2 === 1; filled = (filled - 1) / 2) {
      node = nodeHash(this.#peaks.pop() as TreeHash, node);
    }
    this.#peaks.push(node);
    this.#size++;
  }

  root(): TreeHash {
    if (this.#size === 0) return hash("sha256", "", "base64");
    return this.#peaks.reduceRight((right, left) => nodeHash(left, right));
  }
}

/** RFC 6962 §2.1: the prefixes 0x00 and 0x01 keep a leaf from passing for a node. */
export function leafHash(leaf: string): TreeHash {
  return hash("sha256", `\0${leaf}`, "base64");
}

const NODE = Buffer.alloc(65, 0x01);

/** The parent of two nodes. Both must be whole hashes, since they overwrite the last call's bytes. */
export function nodeHash(left: TreeHash, right: TreeHash): TreeHash {
  NODE.write(left, 1, 32, "base64");
  NODE.write(right, 33, 32, "base64");
  return hash("sha256", NODE, "base64");
}
