import { expect, test } from "vitest";
import { checkpointAnchor, generateKeyPair } from "../src/index.js";
import { referenceRoot, signed } from "./reference.js";
import { makeLines, ORIGIN, referenceCheckpoint, verifierOf } from "./trail.js";

const { signingKey, verifierKey: key } = generateKeyPair(ORIGIN);
const lines = makeLines(12);
const at = (size) => referenceCheckpoint(lines.slice(0, size), signingKey);
const verify = (trail, checkpoints, options) =>
  verifierOf(trail, options)({ anchors: [checkpointAnchor(checkpoints, { verifierKey: key })] });

test("a trail is anchored as far as its checkpoint, and fails if it is shorter", async () => {
  for (let size = 0; size <= lines.length; size++) {
    for (let length = 0; length <= lines.length; length++) {
      const report = await verify(lines.slice(0, length), [at(size)], { allowEmpty: true });
      expect([report.ok, report.anchored, report.counts], `${size} signed, ${length} present`).toEqual(
        length >= size ? [true, size, {}] : [false, 0, { "checkpoint-mismatch": 1 }],
      );
    }
  }
});

test("a history sealed again from any record is caught exactly when the checkpoint covers that record", async () => {
  for (let changed = 1; changed <= lines.length; changed++) {
    const rewritten = makeLines(12, (position) => (position === changed ? { outcome: "denied" } : {}));
    const report = await verify(rewritten, [at(8)]);
    expect(report.counts).toEqual(changed <= 8 ? { "checkpoint-mismatch": 1 } : {});
  }
});

test("the tree runs across segments, so a deleted segment is caught", async () => {
  const segments = makeLines(9, (position) => (position % 3 === 1 ? { previous_hash: null } : {}));
  const checkpoints = [referenceCheckpoint(segments, signingKey)];
  expect(await verify(segments, checkpoints, { allowSegments: true })).toMatchObject({ segments: 3, anchored: 9 });
  const cut = await verify(segments.toSpliced(3, 3), checkpoints, { allowSegments: true });
  expect(cut.counts).toEqual({ "checkpoint-mismatch": 1 });
});

test("leaves follow the links, not the lines, under anyOrder", async () => {
  expect(await verify(lines.toReversed(), [at(7)], { anyOrder: true })).toMatchObject({ ok: true, anchored: 7 });
});

test("of several checkpoints the largest anchors, and one bad one fails the trail and is named", async () => {
  expect((await verify(lines, [at(3), at(9), at(9), at(5)])).anchored).toBe(9);
  const other = referenceCheckpoint(lines.slice(1, 10), signingKey);
  const report = await verify(lines, [at(9), { file: "other", text: other }, { file: "junk", text: "junk\n" }]);
  expect(report).toMatchObject({ consistent: false, conforming: true, anchored: 0 });
  expect(report.findings.map(({ code, file }) => `${code} ${file}`).sort()).toEqual([
    "checkpoint-mismatch other",
    "checkpoint-untrusted junk",
  ]);
});

test("a checkpoint of size 0 must have the empty root", async () => {
  const report = await verify(lines, [signed(`${ORIGIN}\n0\n${referenceRoot(["a"])}\n`, signingKey)]);
  expect(report.counts).toEqual({ "checkpoint-mismatch": 1 });
});

test("an edit that keeps the stored hash is not anchored, though the root is the same", async () => {
  const report = await verify(lines.with(2, lines[2].replace("allowed", "denied")), [at(12)]);
  expect([report.anchored, report.counts]).toEqual([0, { "hash-mismatch": 1 }]);
});

test("an anchor refuses a second trail, and a trail that does not begin at its start", async () => {
  const anchors = [checkpointAnchor([at(12)], { verifierKey: key })];
  await verifierOf(lines)({ anchors });
  await expect(verifierOf(lines.slice(0, 3))({ anchors })).rejects.toMatchObject({ code: "invalid-option" });
  const after = JSON.parse(lines[0]).event_hash;
  await expect(verify(lines.slice(1), [at(12)], { after })).rejects.toMatchObject({ code: "invalid-option" });
});
