import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { generateKeyPair, parseSigningKey, parseVerifierKeys } from "../src/keys.js";

const { signingKey, verifierKey } = generateKeyPair("example.org/trail");
const secret = signingKey.split("+").slice(4).join("+");

function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("It did not throw.");
}

test("a key's id is the start of the hash of its name, type and public key", () => {
  const [, name, id, key] = /^(.+?)\+(.{8})\+(.+)$/.exec(verifierKey);
  expect(name).toBe("example.org/trail");
  expect(Buffer.from(key, "base64")[0]).toBe(1);
  expect(id).toBe(createHash("sha256").update(`${name}\n`).update(key, "base64").digest("hex").slice(0, 8));
  expect(signingKey.startsWith(`PRIVATE+KEY+${name}+${id}+`)).toBe(true);
});

test("the seed of RFC 8032's first test gives that test's public key", () => {
  const seed = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
  const key = Buffer.from("01d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a", "hex");
  const id = createHash("sha256").update("rfc\n").update(key).digest("hex").slice(0, 8);
  const signer = parseSigningKey(`PRIVATE+KEY+rfc+${id}+${Buffer.from(`01${seed}`, "hex").toString("base64")}`);
  expect(signer.verifierKey).toBe(`rfc+${id}+${key.toString("base64")}`);
});

test("keys differ, and every one reads back, even with a plus in its base64", () => {
  const pairs = Array.from({ length: 100 }, () => generateKeyPair("例え.example/帳簿"));
  expect(new Set(pairs.map((pair) => pair.signingKey)).size).toBe(100);
  for (const pair of pairs) {
    expect(parseSigningKey(pair.signingKey).verifierKey).toBe(pair.verifierKey);
    expect(parseVerifierKeys(pair.verifierKey)[0].verifierKey).toBe(pair.verifierKey);
  }
});

test("a BOM and line endings around a key are ignored", () => {
  expect(parseSigningKey(`\ufeff${signingKey}\r\n`).verifierKey).toBe(verifierKey);
  expect(parseVerifierKeys(`${verifierKey}\r\n`)[0].verifierKey).toBe(verifierKey);
});

test.each(["", "a b", "a+b", "a\nb", "a\u00a0b", "a\u0085b", "a\u202eb", "\ud800", "x".repeat(1025)])(
  "origin %# is refused",
  (origin) => expect(errorOf(() => generateKeyPair(origin)).code).toBe("invalid-key"),
);

test.each([
  ["a private key", () => parseVerifierKeys(signingKey), /private key/],
  ["a private key without its prefix", () => parseVerifierKeys(signingKey.slice(12)), /damaged/],
  ["a bare seed", () => parseVerifierKeys(secret), /not an Ed25519 verifier key/],
  ["a renamed verifier key", () => parseVerifierKeys(`x${verifierKey}`), /damaged/],
  ["a file's name", () => parseVerifierKeys("trail.pub"), /not as a file's name/],
  ["a cut verifier key", () => parseVerifierKeys(verifierKey.slice(0, -4)), /not an Ed25519 verifier key/],
  ["no verifier key", () => parseVerifierKeys([]), /needs a verifier key/],
  ["a verifier key for signing", () => parseSigningKey(verifierKey), /cannot sign/],
  ["a renamed signing key", () => parseSigningKey(signingKey.replace("trail", "other")), /damaged/],
  ["a cut signing key", () => parseSigningKey(signingKey.slice(0, -1)), /is not PRIVATE/],
])("%s is refused, and the secret is not shown", (_, action, message) => {
  const error = errorOf(action);
  expect(error.code).toBe("invalid-key");
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain(secret.slice(0, 12));
});
