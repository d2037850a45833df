// The files in frozen/ were written by version 0.1.0 and are never regenerated: users hold files like them.
// The private key among them protects nothing.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkpointAnchor, createCheckpoint, createProof, verifyProof } from "../src/index.js";
import { referenceRoot, signed } from "./reference.js";
import { hashesOf, makeLines, verifierOf } from "./trail.js";

const read = (name) => readFileSync(new URL(`frozen/${name}`, import.meta.url), "utf8");
const [signingKey, key] = [read("test-only.key"), read("test-only.pub")];
const [checkpoint, proof] = [read("trail.checkpoint"), read("third.tlog-proof")];
const lines = read("trail.jsonl").trimEnd().split("\n");
const grown = [...lines, ...makeLines(2, (position) => (position === 1 ? { previous_hash: hashesOf(lines)[4] } : {}))];

test("the checkpoint anchors its trail, grown or not, and fails a cut one", async () => {
  const verify = (trail) => verifierOf(trail)({ anchors: [checkpointAnchor([checkpoint], { verifierKey: key })] });
  expect(await verify(lines)).toMatchObject({ ok: true, anchored: 5, records: 5 });
  expect(await verify(grown)).toMatchObject({ ok: true, anchored: 5, records: 7 });
  expect((await verify(lines.slice(0, 4))).counts).toEqual({ "checkpoint-mismatch": 1 });
});

test("the proof holds", () => {
  expect(verifyProof(proof, { verifierKey: key })).toMatchObject({
    ok: true,
    record: 3,
    records: 5,
    hash: hashesOf(lines)[2],
  });
});

test("the same checkpoint and proof are written today", async () => {
  expect(await createCheckpoint(verifierOf(lines), { signingKey, previous: null })).toMatchObject({ checkpoint });
  const eventId = JSON.parse(lines[2]).event_id;
  expect(await createProof(verifierOf(grown), { eventId, checkpoint, verifierKey: key })).toMatchObject({ proof });
});

test("the key extends the checkpoint", async () => {
  expect(await createCheckpoint(verifierOf(grown), { signingKey, previous: checkpoint })).toMatchObject({
    checkpoint: signed(`example.org/test-only\n7\n${referenceRoot(hashesOf(grown))}\n`, signingKey.trim()),
    verifierKey: key.trim(),
  });
});
