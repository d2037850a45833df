// What `#hash` means outside Node.js. WebCrypto cannot serve, because it is asynchronous and lacks SHA-3.
// The build copies the library into this module, so that the package has no dependency to install.
import { sha256, sha384, sha512, sha512_256 } from "@noble/hashes/sha2.js";
import { sha3_256, sha3_384, sha3_512 } from "@noble/hashes/sha3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Algorithm } from "../algorithms.js";

const FUNCTIONS: Record<Algorithm, (bytes: Uint8Array) => Uint8Array> = {
  "sha-256": sha256,
  "sha-384": sha384,
  "sha-512": sha512,
  "sha-512/256": sha512_256,
  "sha3-256": sha3_256,
  "sha3-384": sha3_384,
  "sha3-512": sha3_512,
};
const encoder = new TextEncoder();

/** The lowercase hexadecimal hash of some bytes, or of a text's UTF-8 bytes. */
export function digest(algorithm: Algorithm, data: string | Uint8Array): string {
  return bytesToHex(FUNCTIONS[algorithm](typeof data === "string" ? encoder.encode(data) : data));
}
