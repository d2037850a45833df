import { expect, test } from "vitest";
import { createCheckpoint, generateKeyPair } from "../src/index.js";
import { makeLines, manifestFor, ORIGIN, referenceCheckpoint, verifierOf } from "./trail.js";

const { signingKey, verifierKey } = generateKeyPair(ORIGIN);
const lines = makeLines(10);
const previous = referenceCheckpoint(lines.slice(0, 6), signingKey);

test.each([
  ["a first trail", lines, null, {}],
  ["a trail that has grown", lines, previous, {}],
  ["a trail that has not", lines.slice(0, 6), previous, {}],
  ["an empty trail, where that is allowed", [], null, { allowEmpty: true }],
  ["the records after an empty checkpoint", lines, referenceCheckpoint([], signingKey), {}],
  ["a consistent trail that does not conform", lines, null, { extensions: [] }],
  ["a trail hashed with SHA-512", makeLines(5, undefined, "sha-512"), null, { manifest: manifestFor("sha-512") }],
])("signs %s", async (_, trail, previous, options) => {
  const result = await createCheckpoint(verifierOf(trail, options), { signingKey, previous });
  expect(result).toMatchObject({ ok: true, checkpoint: referenceCheckpoint(trail, signingKey), verifierKey });
});

test.each([
  ["an edited record", lines.with(8, lines[8].replace("search", "delete")), previous, "hash-mismatch"],
  ["a missing record", lines.toSpliced(3, 1), null, "broken-link"],
  ["no records", [], null, "empty-trail"],
  ["a cut tail", lines.slice(0, 5), previous, "checkpoint-mismatch"],
  ["a longer, rewritten trail", makeLines(20, () => ({ tool_name: "x" })), previous, "checkpoint-mismatch"],
  [
    "a previous checkpoint from another key",
    lines,
    referenceCheckpoint(lines, generateKeyPair(ORIGIN).signingKey),
    "checkpoint-untrusted",
  ],
  ["an empty previous checkpoint", lines, "", "checkpoint-untrusted"],
])("refuses %s", async (_, trail, previous, code) => {
  const result = await createCheckpoint(verifierOf(trail), { signingKey, previous });
  expect(result).toEqual({ ok: false, report: expect.objectContaining({ counts: { [code]: 1 } }) });
});

test.each([
  ["previous is forgotten", verifierOf(lines), {}],
  ["the observers are dropped", () => verifierOf(lines)({}), { previous: null }],
  ["they are dropped on a wiped trail", () => verifierOf([], { allowEmpty: true })({}), { previous }],
  [
    "the trail is only a part",
    verifierOf(lines.slice(1), { after: JSON.parse(lines[0]).event_hash }),
    { previous: null },
  ],
])("throws when %s", async (_, verify, options) => {
  await expect(createCheckpoint(verify, { signingKey, ...options })).rejects.toMatchObject({ code: "invalid-option" });
});
