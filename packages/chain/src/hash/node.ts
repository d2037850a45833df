// What `#hash` means under Node.js. See `imports` in package.json.
import { hash } from "node:crypto";
import type { Algorithm } from "../algorithms.js";

const OPENSSL_NAMES: Record<Algorithm, string> = {
  "sha-256": "sha256",
  "sha-384": "sha384",
  "sha-512": "sha512",
  "sha-512/256": "sha512-256",
  "sha3-256": "sha3-256",
  "sha3-384": "sha3-384",
  "sha3-512": "sha3-512",
};

/** The lowercase hexadecimal hash of some bytes, or of a text's UTF-8 bytes. */
export function digest(algorithm: Algorithm, data: string | Uint8Array): string {
  return hash(OPENSSL_NAMES[algorithm], data, "hex");
}
