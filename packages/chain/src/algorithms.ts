import { hash } from "node:crypto";
import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";

/** A hash function that a chain may use (§2.4). */
export type Algorithm = "sha-256" | "sha-384" | "sha-512" | "sha-512/256" | "sha3-256" | "sha3-384" | "sha3-512";

export const DEFAULT_ALGORITHM: Algorithm = "sha-256";

const OPENSSL_NAMES: Record<Algorithm, string> = {
  "sha-256": "sha256",
  "sha-384": "sha384",
  "sha-512": "sha512",
  "sha-512/256": "sha512-256",
  "sha3-256": "sha3-256",
  "sha3-384": "sha3-384",
  "sha3-512": "sha3-512",
};

export const ALGORITHMS = Object.keys(OPENSSL_NAMES) as Algorithm[];

/** The lowercase hexadecimal hash of the text's UTF-8 bytes. */
export function digest(algorithm: Algorithm, text: string): string {
  return hash(OPENSSL_NAMES[algorithm], text, "hex");
}

/** How many hexadecimal digits its hashes have. Every name ends in the size in bits. */
export function digitsOf(algorithm: Algorithm): number {
  return Number(algorithm.slice(-3)) / 4;
}

/** The algorithm that a name means, in any case and with or without hyphens. */
export function algorithmNamed(name: string = DEFAULT_ALGORITHM): Algorithm {
  const algorithm = ALGORITHMS.find((each) => simplify(each) === simplify(String(name)));
  if (algorithm !== undefined) return algorithm;
  const message = `Cannot check the hash algorithm ${quote(name)}. Known: ${ALGORITHMS.join(", ")}.`;
  throw new AuditRecordError("unknown-algorithm", message);
}

/** Whether the name is that of a function with practical collisions, which §2.4 forbids. */
export function isBrokenAlgorithm(name: string): boolean {
  return ["md5", "sha1"].includes(simplify(name));
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[-/]/g, "");
}
