import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { decodeBase64, encodeBase64 } from "../src/bytes.js";

const noise = (length) => createHash("shake256", { outputLength: length }).update("seed").digest();

// The conversions work in pieces of 12,288 bytes.
test.each([0, 1, 2, 3, 12_286, 12_287, 12_288, 12_289, 24_576, 40_000])("base64 of %i bytes is Buffer's", (length) => {
  const bytes = noise(length);
  const text = bytes.toString("base64");
  expect(encodeBase64(bytes)).toBe(text);
  for (const encoded of [text, Buffer.from(text)]) expect(bytes.equals(decodeBase64(encoded))).toBe(true);
});

test.each([
  ["no padding", "QQ"],
  ["stray bits", "QR=="],
  ["a space", "QUJD QUJ"],
  ["the URL alphabet", "-_-_"],
  ["a character outside ASCII", "QUé"],
  ["a byte order mark", "\ufeffQUJD"],
  ["padding inside", "QQ==QUJD"],
  ["padding where a piece ends", `${noise(12_287).toString("base64")}QUJD`],
])("base64 with %s is refused", (_, text) => {
  expect([decodeBase64(text), decodeBase64(Buffer.from(text))]).toEqual([undefined, undefined]);
});
