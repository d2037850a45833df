import { createHash } from "node:crypto";
import { canonicalize } from "@audit-record/core";
import { describe, expect, test } from "vitest";
import { createProof, generateKeyPair, verifyProof } from "../src/index.js";
import { flipBit, referencePath, referenceRoot, signed } from "./reference.js";
import { hashesOf, makeLines, manifestFor, ORIGIN, referenceCheckpoint, verifierOf } from "./trail.js";

const { signingKey, verifierKey: key } = generateKeyPair(ORIGIN);
const lines = makeLines(14);
const checkpoint = referenceCheckpoint(lines.slice(0, 11), signingKey);
const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const canonicalOf = (line) => line.replace(/"event_hash":"\w+",/, "");
const spell = (extra, index, path, note) =>
  `c2sp.org/tlog-proof@v1\nextra ${Buffer.from(extra).toString("base64")}\nindex ${index}\n${path.map((hash) => `${hash}\n`).join("")}\n${note}`;
const proofOf = (index, size, extra = canonicalOf(lines[index])) =>
  spell(
    extra,
    index,
    referencePath(index, hashesOf(lines.slice(0, size))),
    referenceCheckpoint(lines.slice(0, size), signingKey),
  );

describe("createProof", () => {
  test("proves each record under each earlier checkpoint of a trail that has grown", async () => {
    for (let size = 1; size <= lines.length; size++) {
      const checkpoint = referenceCheckpoint(lines.slice(0, size), signingKey);
      for (let index = 0; index < size; index++) {
        const { proof } = await createProof(verifierOf(lines), { eventId: `e${index + 1}`, checkpoint });
        expect(proof).toBe(proofOf(index, size));
        const canonical = canonicalOf(lines[index]);
        const proven = { canonical, hash: sha256(canonical), record: index + 1, records: size, origin: ORIGIN };
        expect(verifyProof(proof, { verifierKey: key })).toEqual({ ok: true, ...proven });
      }
    }
  });

  test("finds an id however it is spelt, and carries no unprotected text", async () => {
    const sealed = makeLines(2, (position) => ({ event_id: `é${position}` }));
    const stored = sealed.with(1, sealed[1].replace('"é2"', '" e\u03012","remark":"unprotected"'));
    const options = { eventId: "e\u03012 ", checkpoint: referenceCheckpoint(sealed, signingKey) };
    const { proof } = await createProof(verifierOf(stored), options);
    expect(verifyProof(proof, { verifierKey: key }).canonical).toBe(canonicalOf(sealed[1]));
  });

  test.each([
    ["an absent id", lines, { eventId: "e99" }, "event-not-found"],
    ["a record after the checkpoint", lines, { eventId: "e12" }, "event-not-covered"],
    ["a checkpoint of size 0", lines, { checkpoint: referenceCheckpoint([], signingKey) }, "event-not-covered"],
    ["a shorter trail", lines.slice(0, 10), {}, "inconsistent"],
    ["a rewritten trail", makeLines(14, () => ({ tool_name: "x" })), {}, "inconsistent"],
    ["an edited record", lines.with(0, lines[0].replace("search", "x")), {}, "inconsistent"],
    ["an unreadable record", lines.with(4, "{"), {}, "inconsistent"],
    ["a damaged checkpoint", lines, { checkpoint: "junk\n" }, "inconsistent"],
    ["a wrong key, if one is given", lines, { verifierKey: generateKeyPair(ORIGIN).verifierKey }, "inconsistent"],
  ])("refuses %s", async (_, trail, options, reason) => {
    const result = await createProof(verifierOf(trail), { eventId: "e1", checkpoint, ...options });
    expect(result).toMatchObject({ ok: false, reason });
  });

  test("refuses an id that the checkpoint covers twice, but not one that was repeated later", async () => {
    const trail = makeLines(6, (position) => (position === 5 ? { event_id: "e2" } : {}));
    const under = (size) =>
      createProof(verifierOf(trail), {
        eventId: "e2",
        checkpoint: referenceCheckpoint(trail.slice(0, size), signingKey),
      });
    expect(await under(5)).toMatchObject({ reason: "event-repeated", message: expect.stringMatching(/2 and 5/) });
    expect(verifyProof((await under(4)).proof, { verifierKey: key })).toMatchObject({ ok: true, record: 2 });
  });

  test("throws if the records are not passed on", async () => {
    const verify = ({ anchors }) => verifierOf(lines)({ anchors });
    await expect(createProof(verify, { eventId: "e1", checkpoint })).rejects.toMatchObject({ code: "invalid-option" });
  });
});

describe("verifyProof", () => {
  const proof = proofOf(4, 11);
  const canonical = canonicalOf(lines[4]);
  const sibling = proof.split("\n")[3];

  test("refuses a proof with any one byte changed", () => {
    const bytes = Buffer.from(proof);
    expect(verifyProof(bytes, { verifierKey: key }).ok).toBe(true);
    for (let place = 0; place < bytes.length; place++) {
      expect(verifyProof(bytes.with(place, bytes[place] ^ 1), { verifierKey: key }).ok, `byte ${place}`).toBe(false);
    }
  });

  test.each([
    ["the stored line", lines[4]],
    ["an unprotected field", canonical.replace("{", '{"approved_by":"the board",')],
    ["a repeated key", canonical.replace("{", '{"outcome":"denied",')],
    ["a space", canonical.replace(":", ": ")],
    ["a last newline", `${canonical}\n`],
    ["a BOM", `\ufeff${canonical}`],
    ["an escape", canonical.replace("é", "\\u00e9")],
    ["NFD", canonical.normalize("NFD")],
    ["padding", canonical.replace("search", "search ")],
    ["another key order", JSON.stringify({ outcome: "allowed", ...JSON.parse(canonical) })],
    ["bad UTF-8", Buffer.from(canonical, "latin1")],
    ["the hash alone", sha256(canonical)],
    ["nothing", ""],
  ])("refuses an extra with %s", (_, extra) => {
    expect(verifyProof(proofOf(4, 11, extra), { verifierKey: key }).ok).toBe(false);
    // Nor does it help if the key's holder signed the hash of exactly these bytes.
    const note = signed(`${ORIGIN}\n1\n${referenceRoot([sha256(extra)])}\n`, signingKey);
    expect(verifyProof(spell(extra, 0, [], note), { verifierKey: key }).ok).toBe(false);
  });

  test.each([
    ["another record", proofOf(4, 11, canonicalOf(lines[5])), "checkpoint-mismatch", /does not lead/],
    ["a changed hash", proof.replace(sibling, flipBit(sibling)), "checkpoint-mismatch", /does not lead/],
    [
      "a thousand hashes",
      proof.replace(sibling, Array(1000).fill(sibling).join("\n")),
      "checkpoint-mismatch",
      /does not lead/,
    ],
    ["an index past the end", proof.replace("index 4", "index 11"), "checkpoint-mismatch", /does not lead/],
    [
      "an empty tree",
      spell(canonical, 0, [], referenceCheckpoint([], signingKey)),
      "checkpoint-mismatch",
      /does not lead/,
    ],
    ["a leading zero", proof.replace("index 4", "index 04"), "malformed", /index is not/],
    ["a short hash", proof.replace(sibling, "AAAA"), "malformed", /line 4/],
    ["no extra", proof.replace(/extra .*\n/, ""), "malformed", /extra line/],
    ["another version", proof.replace("@v1", "@v2"), "malformed", /first line/],
    ["CRLF", proof.replaceAll("\n", "\r\n"), "malformed", /CRLF/],
    ["only a checkpoint", checkpoint, "malformed", /first line/],
    [
      "another key's checkpoint",
      proof.replace(checkpoint, () => referenceCheckpoint(lines.slice(0, 11), generateKeyPair(ORIGIN).signingKey)),
      "checkpoint-untrusted",
      /not by/,
    ],
  ])("refuses %s", (_, input, code, message) => {
    expect(verifyProof(input, { verifierKey: key })).toMatchObject({
      ok: false,
      finding: { code, message: expect.stringMatching(message) },
    });
  });

  test("takes a stronger hash from the manifest, and refuses a weak or unknown one", async () => {
    const trail = makeLines(3, undefined, "sha3-512");
    const manifest = manifestFor("SHA3-512");
    const options = { eventId: "e2", checkpoint: referenceCheckpoint(trail, signingKey) };
    const strong = (await createProof(verifierOf(trail, { manifest }), options)).proof;
    expect(verifyProof(strong, { verifierKey: key, manifest }).hash).toBe(
      createHash("sha3-512").update(canonicalOf(trail[1])).digest("hex"),
    );
    expect(verifyProof(strong, { verifierKey: key }).finding.message).toMatch(/give its manifest/);
    expect(verifyProof(proof, { verifierKey: key, manifest: manifestFor("md5") }).finding.code).toBe(
      "invalid-manifest",
    );
    expect(() => verifyProof(proof, { verifierKey: key, manifest: manifestFor("blake9") })).toThrow(/blake9/);
  });
});

describe("a proof of several megabytes", () => {
  const fields = Object.fromEntries(Array.from({ length: 400 }, (_, index) => [`f${index}`, "é".repeat(4000)]));
  const record = { ...JSON.parse(canonicalOf(lines[0])), extensions: { large: fields } };
  const { canonical } = canonicalize(JSON.stringify(record));

  test("holds if the signed tree contains its record", () => {
    const note = signed(`${ORIGIN}\n1\n${referenceRoot([sha256(canonical)])}\n`, signingKey);
    expect(verifyProof(Buffer.from(spell(canonical, 0, [], note)), { verifierKey: key }).hash).toBe(sha256(canonical));
  });

  test("is otherwise refused before its record is parsed", () => {
    const { finding } = verifyProof(proofOf(0, 1, `${canonical}, which is not JSON`), { verifierKey: key });
    expect(finding.code).toBe("checkpoint-mismatch");
  });

  test("is refused if the bulk is outside the record", () => {
    const { finding } = verifyProof(proofOf(0, 1) + "\n".repeat(3e6), { verifierKey: key });
    expect(finding.message).toMatch(/more than 2 MiB outside/);
  });
});

test.each([
  ["a blank first line", (proof) => `\n${proof}`, /first line is blank/],
  ["indentation", (proof) => proof.replace(/^(?=.)/gm, "  "), /line 1 is indented/],
  ["trailing spaces", (proof) => proof.replaceAll("\n", " \n"), /line 1 has trailing spaces/],
  ["a space after its record", (proof) => proof.replace("\nindex", " \nindex"), /line 2 has trailing spaces/],
])("a proof pasted with %s is refused, naming the cause", (_, paste, message) => {
  expect(verifyProof(paste(proofOf(0, 2)), { verifierKey: key }).finding.message).toMatch(message);
});
