import { leafHash, nodeHash, Tree, type TreeHash } from "./tree.js";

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
 * leaf; the right siblings are consecutive runs of the leaves after it.
 */
export class PathBuilder {
  readonly #siblings: Sibling[];
  readonly #runs: number[];
  readonly #left: TreeHash[];
  readonly #right: TreeHash[] = [];
  #run = new Tree();

  /** `before` holds every leaf that precedes the one to prove, and `size` counts the leaves of the whole tree. */
  constructor(before: Tree, size: number) {
    this.#siblings = siblingsOf({ index: before.size, size });
    this.#runs = this.#siblings.filter(({ side }) => side === "right").map(({ leaves }) => leaves);
    this.#left = before.peaks.toReversed();
  }

  /** Takes the next leaf after the one to prove. Leaves past the tree's size are ignored. */
  append(leaf: string): void {
    if (this.#right.length === this.#runs.length) return;
    this.#run.append(leaf);
    if (this.#run.size < (this.#runs[this.#right.length] as number)) return;
    this.#right.push(this.#run.root());
    this.#run = new Tree();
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

function siblingsOf({ index, size }: Position): Sibling[] {
  if (size === 1) return [];
  let split = 1;
  while (split * 2 < size) split *= 2;
  return index < split
    ? [...siblingsOf({ index, size: split }), { side: "right", leaves: size - split }]
    : [...siblingsOf({ index: index - split, size: size - split }), { side: "left", leaves: split }];
}
