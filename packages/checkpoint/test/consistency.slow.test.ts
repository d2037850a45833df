import { expect, test } from "vitest";
import { ConsistencyBuilder, isConsistent } from "../src/consistency.js";
import { MerkleTree } from "../src/tree.js";
import { flipBit, referenceRoot } from "./reference.js";
import { referenceConsistency } from "./witness-reference.js";

const LEAVES = Array.from({ length: 64 }, (_, index) => `leaf ${index}`);
const roots = new Map();

function rootOf(leaves) {
  const range = `${leaves[0]}/${leaves.length}`;
  if (!roots.has(range)) roots.set(range, referenceRoot(leaves));
  return roots.get(range);
}

test("for every pair of sizes to 64, the proof is the RFC's, and no change to it or to a root passes", () => {
  const tree = new MerkleTree();
  let pairs = 0;
  for (let m = 0; m <= 64; tree.append(LEAVES[m++])) {
    const builder = new ConsistencyBuilder(tree);
    const older = { size: m, root: rootOf(LEAVES.slice(0, m)) };
    for (let n = m; n <= 64; builder.append(LEAVES[n++]), pairs++) {
      const newer = { size: n, root: rootOf(LEAVES.slice(0, n)) };
      const proof = referenceConsistency(m, LEAVES.slice(0, n), rootOf);
      const wrong = [
        ...proof.map((hash, index) => [older, newer, proof.with(index, flipBit(hash))]),
        ...proof.map((_, index) => [older, newer, proof.toSpliced(index, 1)]),
        [older, newer, [...proof, newer.root]],
        [older, newer, [older.root, ...proof]],
        [{ ...older, root: flipBit(older.root) }, newer, proof],
        // Every tree extends the empty one, whatever its root.
        ...(m === 0 && n > 0 ? [] : [[older, { ...newer, root: flipBit(newer.root) }, proof]]),
        ...(m === n ? [] : [[newer, older, proof]]),
      ];
      expect(
        {
          built: builder.proof(),
          holds: isConsistent(older, newer, proof),
          passed: wrong.filter((each) => isConsistent(...each)),
        },
        `${m} to ${n}`,
      ).toEqual({ built: proof, holds: true, passed: [] });
    }
  }
  expect(pairs).toBe((65 * 66) / 2);
});
