import { expect, test } from "vitest";
import { checkpointAnchor, createCheckpoint, createProof, generateKeyPair, verifyProof } from "../src/index.js";
import { makeLines, ORIGIN, referenceCheckpoint, verifierOf } from "./trail.js";

const pair = generateKeyPair(ORIGIN);
const lines = makeLines(2);
const checkpoint = referenceCheckpoint(lines, pair.signingKey);
const verify = verifierOf(lines);

test.each([
  ["createProof", () => createProof(verify, { eventId: "e1", checkpoint, key: pair.verifierKey }), /verifierKey/],
  ["createCheckpoint", () => createCheckpoint(verify, { ...pair, previous: null, checkpoint }), /previous/],
  ["checkpointAnchor", async () => checkpointAnchor([checkpoint], { ...pair, strict: true }), /strict/],
  ["verifyProof", async () => verifyProof("", { ...pair, algorithm: "sha-512" }), /algorithm/],
])("%s refuses an option that asks for a check that it would not make", async (_, call, message) => {
  await expect(call()).rejects.toMatchObject({ code: "invalid-option", message: expect.stringMatching(message) });
});

test("every function takes a whole key pair", async () => {
  expect(await createCheckpoint(verify, { ...pair, previous: null })).toMatchObject({ checkpoint });
  expect(await verify({ anchors: [checkpointAnchor([checkpoint], pair)] })).toMatchObject({ anchored: 2 });
  const { proof } = await createProof(verify, { ...pair, eventId: "e1", checkpoint });
  expect(verifyProof(proof, pair)).toMatchObject({ ok: true, record: 1 });
});
