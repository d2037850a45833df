import { createHash, createPrivateKey, createPublicKey, type KeyObject, randomBytes } from "node:crypto";
import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { decodeBase64 } from "./text.js";

/** A new key, in the two spellings that Go's `sumdb/note` also uses. */
export interface KeyPair {
  /** The secret that signs checkpoints: `PRIVATE+KEY+name+id+base64`. */
  signingKey: string;
  /** What anyone may hold to check them: `name+id+base64`. */
  verifierKey: string;
}

/** A parsed verifier key. */
export interface Verifier {
  name: string;
  /** The key id, as eight hex digits. */
  id: string;
  publicKey: KeyObject;
  verifierKey: string;
}

/** A parsed signing key, which can also verify. */
export interface Signer extends Verifier {
  privateKey: KeyObject;
}

const PRIVATE_PREFIX = "PRIVATE+KEY+";
const ED25519 = Buffer.of(0x01);
// RFC 8410's wrapping of a bare Ed25519 seed and public key, which is how node:crypto takes them.
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");
const SPKI_PREFIX = Buffer.from("302a300506032b6570032100", "hex");
const MAX_ORIGIN_LENGTH = 1024;

/**
 * Makes the Ed25519 key for one trail.
 *
 * @param origin - The trail's name, by custom a URL without its scheme. It is public, and is never fetched.
 * @throws `AuditRecordError` with the code `invalid-key` if the origin is empty, or holds a space or a `+`.
 * @example
 * ```ts
 * const { signingKey, verifierKey } = generateKeyPair("example.org/billing");
 * ```
 */
export function generateKeyPair(origin: string): KeyPair {
  if (!isKeyName(origin) || /[\p{Cc}\p{Cf}\p{Cs}]/u.test(origin) || origin.length > MAX_ORIGIN_LENGTH) {
    const rule = `1 to ${MAX_ORIGIN_LENGTH} visible characters without a space or "+", such as example.org/billing`;
    throw new AuditRecordError("invalid-key", `The origin ${quote(origin)} cannot name a key: it must be ${rule}.`);
  }
  const seed = randomBytes(32);
  const { id, verifierKey } = signerFrom(origin, seed);
  return { signingKey: PRIVATE_PREFIX + spell(origin, id, seed), verifierKey };
}

/** Reads a signing key. No message quotes any of it. */
export function parseSigningKey(text: string): Signer {
  const trimmed = text.trim();
  const parts = trimmed.startsWith(PRIVATE_PREFIX) ? split(trimmed.slice(PRIVATE_PREFIX.length)) : undefined;
  if (parts === undefined) {
    const cause = split(trimmed) ? "is a verifier key, which cannot sign" : "is not PRIVATE+KEY+name+id+base64";
    throw new AuditRecordError("invalid-key", `The signing key ${cause}.`);
  }
  const signer = signerFrom(parts.name, parts.key);
  if (signer.id !== parts.id) {
    throw new AuditRecordError("invalid-key", "The signing key is damaged: its id does not fit its name and key.");
  }
  return signer;
}

/** Reads one verifier key or several. */
export function parseVerifierKeys(keys: string | readonly string[]): Verifier[] {
  const texts = typeof keys === "string" ? [keys] : keys;
  if (!texts?.length) throw new AuditRecordError("invalid-key", "A checkpoint needs a verifier key to be checked.");
  return texts.map((text) => parseVerifierKey(text.trim()));
}

/** Whether the text may stand as a name in a key or a signature line. */
export function isKeyName(text: string): boolean {
  return /^[^\p{White_Space}+]+$/u.test(text);
}

function parseVerifierKey(text: string): Verifier {
  if (text.includes(PRIVATE_PREFIX)) {
    throw new AuditRecordError("invalid-key", "A private key was given where its verifier key is needed.");
  }
  const parts = split(text);
  if (parts === undefined) {
    const message = `${quote(withoutKeyBytes(text))} is not an Ed25519 verifier key: expected name+id+base64, as text and not as a file's name.`;
    throw new AuditRecordError("invalid-key", message);
  }
  const verifier = verifierFrom(parts.name, parts.key);
  if (verifier.id !== parts.id) {
    const message = `The verifier key ${quote(withoutKeyBytes(text))} is damaged: its id does not fit its name and key.`;
    throw new AuditRecordError("invalid-key", message);
  }
  return verifier;
}

// A private key that has lost its prefix looks just like a damaged verifier key.
function withoutKeyBytes(text: string): string {
  return text.replace(/(\+[0-9a-f]{8}\+).+|[A-Za-z0-9+/]{40,}/gis, "$1…");
}

function split(text: string): { name: string; id: string; key: Buffer } | undefined {
  const [, name = "", id = "", encoded = ""] = /^([^+]+)\+([0-9a-fA-F]{8})\+(.+)$/.exec(text) ?? [];
  const bytes = decodeBase64(encoded);
  if (!isKeyName(name) || bytes?.length !== 33 || bytes[0] !== ED25519[0]) return undefined;
  return { name, id: id.toLowerCase(), key: bytes.subarray(1) };
}

function spell(name: string, id: string, key: Buffer): string {
  return `${name}+${id}+${Buffer.concat([ED25519, key]).toString("base64")}`;
}

function signerFrom(name: string, seed: Buffer): Signer {
  const privateKey = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });
  const key = createPublicKey(privateKey).export({ format: "der", type: "spki" }).subarray(SPKI_PREFIX.length);
  return { ...verifierFrom(name, key), privateKey };
}

function verifierFrom(name: string, key: Buffer): Verifier {
  const id = createHash("sha256").update(`${name}\n`).update(ED25519).update(key).digest("hex").slice(0, 8);
  const publicKey = createPublicKey({ key: Buffer.concat([SPKI_PREFIX, key]), format: "der", type: "spki" });
  return { name, id, publicKey, verifierKey: spell(name, id, key) };
}
