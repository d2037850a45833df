import { expect, test } from "vitest";
import { createConsistencyProof, createProof, generateKeyPair, parseWitnessPolicy, verifyProof } from "../src/index.js";
import { flipBit } from "./reference.js";
import { hashesOf, makeLines, ORIGIN, referenceCheckpoint, verifierOf } from "./trail.js";
import { referenceConsistency, referenceWitness } from "./witness-reference.js";

const log = generateKeyPair(ORIGIN);
const lines = makeLines(7);
const checkpoint = referenceCheckpoint(lines, log.signingKey);
const { proof } = await createProof(verifierOf(lines), { eventId: "e2", checkpoint });
const [a, b, c, d] = ["a", "b", "c", "d"].map((name) => referenceWitness(`${name}.example`));
const WITNESSES = Object.entries({ a, b, c, d })
  .map(([name, { verifierKey }]) => `witness ${name} ${verifierKey}\n`)
  .join("");
const witnessPolicy = parseWitnessPolicy(
  `# A comment\n\n log\t${log.verifierKey} https://log.example \n${WITNESSES}group two 2 a b c\ngroup both all two d\nquorum both\n`,
);
const by = (witness, seconds) => witness.cosign(checkpoint, seconds);
const check = (...cosignatures) => verifyProof(proof + cosignatures.join(""), { witnessPolicy });

test("exactly the sets of witnesses that meet a nested quorum pass", () => {
  for (let set = 0; set < 16; set++) {
    const signers = [a, b, c, d].filter((_, bit) => set & (1 << bit));
    const result = check(...signers.map((witness) => by(witness, 100)));
    expect(result.finding?.code).toBe(signers.includes(d) && signers.length >= 3 ? undefined : "checkpoint-untrusted");
  }
});

test("the quorum's time is that of the cosignature which completed it", () => {
  const result = check(by(a, 50), by(b, 10), by(c, 30), by(d, 20));
  expect(result.witnessedAt).toBe("1970-01-01T00:00:30.000Z");
  expect(result.cosigners[1]).toEqual({ witness: "b", name: "b.example", time: "1970-01-01T00:00:10.000Z" });
});

test.each([
  ["a second line by one witness", by(a, 2), /only "a", "d" cosigned/],
  ["its key under another name", by(referenceWitness("b.example", a.pair), 1), /only "a", "d" cosigned/],
  ["a stranger with a witness's name", by(referenceWitness("b.example"), 1), /only "a", "d" cosigned/],
  ["a time of zero", by(b, 0), /"b" is undated or from the future/],
  ["a time an hour ahead", by(b, Math.floor(Date.now() / 1000) + 3600), /"b" is undated or from the future/],
  ["the largest time", by(b, 2n ** 64n - 1n), /"b" is undated or from the future/],
  ["a changed time", by(b, 2).replace(/\S+$/m, (encoded) => flipBit(encoded, 11)), /"b.example" is false/],
  ["another checkpoint's cosignature", b.cosign("x\n1\ny\n\n", 1), /"b.example" is false/],
])("%s does not complete a quorum", (_name, line, message) => {
  expect(check(by(a, 1), by(d, 1), line).finding).toMatchObject({
    code: "checkpoint-untrusted",
    message: expect.stringMatching(message),
  });
});

test("`quorum none` demands only the trail's signature", () => {
  const none = parseWitnessPolicy("quorum none\n");
  expect(verifyProof(proof, { ...log, witnessPolicy: none })).toMatchObject({ ok: true, witnessedAt: null });
  expect(verifyProof(proof, { ...generateKeyPair(ORIGIN), witnessPolicy: none }).ok).toBe(false);
  expect(() => verifyProof(proof, { witnessPolicy: none })).toThrow(/needs a verifier key/);
});

test("a policy that was not parsed is refused", () => {
  for (const given of ["quorum none\n", null, { ...witnessPolicy }]) {
    expect(() => verifyProof(proof, { ...log, witnessPolicy: given })).toThrow(/parseWitnessPolicy/);
  }
});

test.each([
  [`witness e ${referenceWitness("e.example", a.pair).verifierKey}`, /Line 5 .*same public key/],
  [`log ${log.verifierKey}\nlog ${log.verifierKey}`, /Line 6 .*same public key/],
  ["group g 2 a a", /"a" is already a member/],
  ["group g any a b\ngroup h any a c", /Line 6 .*"a" is already a member/],
  ["group g 0 a", /threshold "0"/],
  ["group g 3 a b", /from 1 to 2/],
  ["group g 0x1 a", /threshold/],
  ["group g any", /not `group/],
  ["group g any none", /defines a witness or group "none"/],
  ["group g any g", /defines a witness or group "g"/],
  ["group a any b", /"a" is taken/],
  ["group none any b", /"none" is taken/],
  ["quorum a\nquorum none", /second quorum/],
  ["quorum a b", /not `quorum NAME`/],
  ["", /no quorum line/],
  ["quorum a\r", /CRLF/],
  ["# \u007f", /control character/],
  ["Quorum a", /does not begin with/],
  [`witness e ${log.verifierKey}`, /a trail's key, where a witness's is needed/],
  [`log ${a.verifierKey}`, /a witness's key, where a trail's is needed/],
  [`witness e ${a.signingKey}`, /: it holds a private key\.$/],
])("a bad policy is refused with its cause (%#)", (text, message) => {
  expect(() => parseWitnessPolicy(`${WITNESSES}${text}\n`)).toThrow(
    expect.objectContaining({ code: "invalid-policy", message: expect.stringMatching(message) }),
  );
});

test("a consistency proof ends at the checkpoint, though the trail has grown, and needs its records", async () => {
  expect(await createConsistencyProof(verifierOf(makeLines(9)), { checkpoint, oldSize: 3 })).toEqual({
    ok: true,
    proof: referenceConsistency(3, hashesOf(lines)),
  });
  for (const other of [makeLines(2), makeLines(6), makeLines(7, () => ({ tool_name: "other" }))]) {
    const result = await createConsistencyProof(verifierOf(other), { checkpoint, oldSize: 3 });
    expect(result).toEqual({ ok: false, message: expect.stringMatching(/does not begin with/) });
  }
});
