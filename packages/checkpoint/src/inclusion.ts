// Inclusion proofs (RFC 6962 §2.1.1). A leaf's audit path lists the hash of each subtree beside the way from that leaf
// to the root. In a tree of the leaves a to e, the path of c is [d, ab, e], and the root is ((ab, (c, d)), e).
import { leafHash, MerkleTree, nodeHash, type TreeHash } from "./tree.js";

/** Where a leaf is: its index from 0, in a tree of `size` leaves. */
interface Position {
  index: number;
  size: number;
}

/** The subtree beside one step of the way from a leaf to the root. */
interface Sibling {
  side: "left" | "right";
  leaves: number;
}

/**
 * Builds a leaf's audit path (RFC 6962 §2.1.1) in one pass. The left siblings are the peaks of the tree before the
 * leaf; the right siblings are the subtrees that the leaves after it fill, one after another.
 */
export class PathBuilder {
  readonly #siblings: Sibling[];
  readonly #rightSizes: number[];
  readonly #left: TreeHash[];
  readonly #right: TreeHash[] = [];
  #currentSubtree = new MerkleTree();

  /** `before` holds every leaf that precedes the one to prove, and `size` counts the leaves of the whole tree. */
  constructor(before: MerkleTree, size: number) {
    this.#siblings = siblingsOf({ index: before.size, size });
    this.#rightSizes = this.#siblings.filter(({ side }) => side === "right").map(({ leaves }) => leaves);
    this.#left = before.peaks.toReversed();
  }

  /** Takes the next leaf after the one to prove. Leaves past the tree's size are ignored. */
  append(leaf: string): void {
    if (this.#right.length === this.#rightSizes.length) return;
    this.#currentSubtree.append(leaf);
    if (this.#currentSubtree.size < (this.#rightSizes[this.#right.length] as number)) return;
    this.#right.push(this.#currentSubtree.root());
    this.#currentSubtree = new MerkleTree();
  }

  /** The path from the leaf's sibling upwards, once all the tree's leaves have come. */
  path(): TreeHash[] {
    const hashes = { left: [...this.#left], right: [...this.#right] };
    return this.#siblings.map(({ side }) => hashes[side].shift() as TreeHash);
  }
}

/** The root that a path leads to, or `undefined` if no leaf at that position has a path of that length. */
export function rootFromPath(leaf: string, path: readonly TreeHash[], position: Position): TreeHash | undefined {
  if (position.index >= position.size) return undefined;
  const siblings = siblingsOf(position);
  if (siblings.length !== path.length) return undefined;
  return path.reduce(
    (node, sibling, step) => (siblings[step]?.side === "left" ? nodeHash(sibling, node) : nodeHash(node, sibling)),
    leafHash(leaf),
  );
}

/** The siblings from the leaf upwards. A tree splits at the largest power of two that is less than its size. */
function siblingsOf({ index, size }: Position): Sibling[] {
  if (size === 1) return [];
  let split = 1;
  while (split * 2 < size) split *= 2;
  return index < split
    ? [...siblingsOf({ index, size: split }), { side: "right", leaves: size - split }]
    : [...siblingsOf({ index: index - split, size: size - split }), { side: "left", leaves: split }];
}
