// Consistency proofs (RFC 6962 §2.1.2), which show that one tree begins with the leaves of another.
//
// A proof follows the way from the old tree's last peak up to the new root. It lists that peak, and then the subtree
// beside each step. Those on the left are the old tree's other peaks, and those on the right hold the new leaves. If
// the old tree has only one peak, that is its root, and the proof leaves it out.
import { MerkleTree, nodeHash, type TreeHash } from "./tree.js";

type TreeHead = { size: number; root: TreeHash };

/** Builds the proof from a tree to the one that the appended leaves make of it. It needs none of the old leaves. */
export class ConsistencyBuilder {
  readonly #oldSize: number;
  readonly #oldPeaks: readonly TreeHash[];
  readonly #right: TreeHash[] = [];
  #size: number;
  #subtree = new MerkleTree();
  #subtreeLeaves: number;

  constructor(before: { size: number; peaks: readonly TreeHash[] }) {
    this.#oldSize = before.size;
    this.#oldPeaks = [...before.peaks];
    this.#size = before.size;
    this.#subtreeLeaves = lastPeakLeaves(before.size);
  }

  append(leaf: string): void {
    if (this.#oldSize === 0) return;
    this.#size++;
    this.#subtree.append(leaf);
    if (this.#subtree.size < this.#subtreeLeaves) return;
    this.#right.push(this.#subtree.root());
    this.#subtree = new MerkleTree();
    this.#subtreeLeaves = lastPeakLeaves(this.#size);
  }

  /** The proof for the leaves so far. */
  proof(): TreeHash[] {
    if (this.#size === this.#oldSize) return [];
    const [lastPeak, ...left] = this.#oldPeaks.toReversed();
    const start = left.length === 0 ? [] : [lastPeak as TreeHash];
    const hashes = { left, right: [...this.#right, this.#subtree.root()] };
    return [...start, ...sidesOf(this.#oldSize, this.#size).map((side) => hashes[side].shift() as TreeHash)];
  }
}

/** Whether the proof shows that the newer tree begins with the older. Every hash must be 32 bytes in base64. */
export function isConsistent(older: TreeHead, newer: TreeHead, proof: readonly TreeHash[]): boolean {
  if (older.size > newer.size) return false;
  if (older.size === 0 && older.root !== new MerkleTree().root()) return false;
  if (older.size === newer.size) return proof.length === 0 && older.root === newer.root;
  if (older.size === 0) return proof.length === 0;

  const [start, ...siblings] = lastPeakLeaves(older.size) === older.size ? [older.root, ...proof] : proof;
  const sides = sidesOf(older.size, newer.size);
  if (start === undefined || siblings.length !== sides.length) return false;
  let [oldRoot, newRoot] = [start, start];
  for (const [step, sibling] of siblings.entries()) {
    if (sides[step] === "right") newRoot = nodeHash(newRoot, sibling);
    else [oldRoot, newRoot] = [nodeHash(sibling, oldRoot), nodeHash(sibling, newRoot)];
  }
  return oldRoot === older.root && newRoot === newer.root;
}

/** On which side each sibling lies, from the old tree's last peak upwards. */
function sidesOf(oldSize: number, size: number): ("left" | "right")[] {
  if (oldSize === size) return [];
  let split = 1;
  while (split * 2 < size) split *= 2;
  return oldSize <= split ? [...sidesOf(oldSize, split), "right"] : [...sidesOf(oldSize - split, size - split), "left"];
}

/** The largest power of two that divides the size. */
function lastPeakLeaves(size: number): number {
  let leaves = 1;
  while (leaves < size && size % (leaves * 2) === 0) leaves *= 2;
  return leaves;
}
