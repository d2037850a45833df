import { expect, test } from "vitest";
import { checkManifest, verifyChain } from "../src/index.js";
import { chainOf, extensions, linesOf, MANIFEST } from "./support/trail.js";

const manifestWith = (change) => JSON.stringify({ ...MANIFEST, ...change });

test.each([
  ["SHA256", "sha256"],
  ["sha-384", "sha384"],
  ["SHA-512", "sha512"],
  ["SHA-512/256", "sha512-256"],
  ["sha3-256", "sha3-256"],
  ["SHA3384", "sha3-384"],
  ["Sha3-512", "sha3-512"],
])("a chain is verified with the %s that its manifest names", async (chain_algorithm, algorithm) => {
  const lines = linesOf(chainOf(40, { algorithm }));
  expect((await verifyChain(lines, { extensions, manifest: manifestWith({ chain_algorithm }) })).ok).toBe(true);
  expect((await verifyChain(lines, { extensions })).ok).toBe(algorithm === "sha256");
});

test.each([
  ...Object.keys(MANIFEST).flatMap((field) => [undefined, " ", true].map((value) => manifestWith({ [field]: value }))),
  manifestWith({ chain_algorithm: "MD5" }),
  manifestWith({ chain_algorithm: "sha-1" }),
  manifestWith({ verification_procedure_ref: "ask the operator" }),
  manifestWith({}).replace("{", '{"chain_algorithm":"md5",'),
  "true",
])("%s is invalid", (text) => {
  expect(checkManifest(text)).toMatchObject({
    ok: false,
    manifest: null,
    algorithm: "sha-256",
    findings: [{ code: "invalid-manifest" }],
  });
});

test("a bare path is a warning, and other keys are ignored", () => {
  const checked = checkManifest(manifestWith({ verification_procedure_ref: "tools/verify.ts", version: 2 }));
  expect(checked).toMatchObject({ ok: true, findings: [{ code: "unresolvable-ref", severity: "warning" }] });
});

test.each([
  ["unknown-algorithm", { chain_algorithm: "blake3" }],
  ["unknown-canonical-form", { canonical_form_version: "gif-audit/1" }],
])("%s gets no verdict", (code, change) => {
  expect(() => checkManifest(manifestWith(change))).toThrow(expect.objectContaining({ code }));
});
