import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";

export { digest } from "#hash";

/** A hash function that a chain may use (§2.4). */
export type Algorithm = "sha-256" | "sha-384" | "sha-512" | "sha-512/256" | "sha3-256" | "sha3-384" | "sha3-512";

export const DEFAULT_ALGORITHM: Algorithm = "sha-256";

export const ALGORITHMS: Algorithm[] = [
  "sha-256",
  "sha-384",
  "sha-512",
  "sha-512/256",
  "sha3-256",
  "sha3-384",
  "sha3-512",
];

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
