// Signed notes: c2sp.org/signed-note.
import { sign, verify } from "node:crypto";
import { quote } from "@audit-record/core/internal";
import { isKeyName, type Signer, type Verifier } from "./keys.js";
import { decodeBase64, decodeLines, FormatError, type SignedText } from "./text.js";

/** A note that is well formed. Nothing in it can be trusted before {@link signersOf} has passed it. */
export interface Note {
  /** The note as it came, signatures included. */
  whole: string;
  /** What the signatures cover, with its final newline. */
  text: string;
  signatures: Signature[];
}

interface Signature {
  name: string;
  id: string;
  /** The key id and the signature, in base64. */
  encoded: string;
}

/** Room for the most signatures that a note may have, at post-quantum sizes. */
export const MAX_NOTE_BYTES = 2 ** 20;
const MAX_SIGNATURES = 100;
const SIGNATURE_LINE = /^— ([^ ]+) ([A-Za-z0-9+/]+={0,2})$/;
const ID_BYTES = 4;

/** Signs a text that ends in a newline. */
export function signNote(text: string, { name, id, privateKey }: Signer): string {
  const signature = Buffer.concat([Buffer.from(id, "hex"), sign(null, Buffer.from(text), privateKey)]);
  return `${text}\n— ${name} ${signature.toString("base64")}\n`;
}

/** Splits a note into its text and its signatures, or throws a `FormatError`. */
export function parseNote(input: SignedText): Note {
  const whole = decodeLines(input, MAX_NOTE_BYTES);
  const blank = whole.lastIndexOf("\n\n");
  if (blank === -1) throw new FormatError("it has no blank line with signatures after it");
  if (blank + 2 === whole.length) throw new FormatError("it ends in a blank line, where a signature should be");
  const lines = whole.slice(blank + 2, -1).split("\n");
  if (lines.length > MAX_SIGNATURES) throw new FormatError(`it has more than ${MAX_SIGNATURES} signatures`);
  return { whole, text: whole.slice(0, blank + 1), signatures: lines.map(parseSignature) };
}

/**
 * The given keys that signed the note. Others' signatures are ignored. Throws a `FormatError` if none did, or if any
 * signature in the name of a given key is false, even beside a true one.
 */
export function signersOf(note: Note, keys: readonly Verifier[]): Verifier[] {
  const signers = keys.filter((key) => {
    const own = note.signatures.filter(({ name, id }) => name === key.name && id === key.id);
    if (own.every((signature) => holds(signature, note.text, key))) return own.length > 0;
    throw new FormatError(`the signature of ${nameKeys([key])} is false: the note was changed or forged`);
  });
  if (signers.length > 0) return signers;
  throw new FormatError(`it is signed by ${nameKeys(note.signatures)}, and not by ${nameKeys(keys)}`);
}

function parseSignature(line: string, index: number): Signature {
  if (line.endsWith(" ")) throw new FormatError(`its signature line ${index + 1} has spaces at its end`);
  const [, name = "", encoded = ""] = SIGNATURE_LINE.exec(line) ?? [];
  const bytes = Buffer.from(encoded, "base64");
  if (!isKeyName(name) || encoded.length % 4 !== 0 || bytes.length <= ID_BYTES) {
    throw new FormatError(`its signature line ${index + 1} is not an em dash, a key name and base64, one space apart`);
  }
  return { name, id: bytes.toString("hex", 0, ID_BYTES), encoded };
}

function holds({ encoded }: Signature, text: string, { publicKey }: Verifier): boolean {
  const signature = decodeBase64(encoded)?.subarray(ID_BYTES);
  return signature?.length === 64 && verify(null, Buffer.from(text), publicKey, signature);
}

function nameKeys(keys: readonly { name: string; id: string }[]): string {
  const named = keys.slice(0, 3).map(({ name, id }) => quote(`${name}+${id}`));
  return named.join(", ") + (keys.length > named.length ? ` and ${keys.length - named.length} more` : "");
}
