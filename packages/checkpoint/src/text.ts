// What checkpoints and proofs share: both are UTF-8 lines that end in LF, with decimal counts and base64 hashes.
import { decodeUtf8 } from "@audit-record/core/internal";
import { decodeBase64, encodeUtf8 } from "./bytes.js";

/**
 * What this package's parsers throw, and its public functions turn into a finding. The message is a clause about the
 * input, such as "it is empty". It never quotes a line, which could be a private key.
 */
export class FormatError extends Error {}

/** A note or a proof, as text or as the bytes of its file. */
export type SignedText = string | Uint8Array;

/**
 * Decodes a checkpoint or a proof, and gives its text to `parse`. Signatures cover exact bytes, so nothing is
 * repaired. What an editor, a shell or pasting did to the file is named, since it would otherwise look like forgery.
 */
export function parseSignedText<Parsed>(bytes: Uint8Array, parse: (text: string) => Parsed): Parsed {
  const text = decodeText(bytes);
  try {
    if (/[^\n -\u{10ffff}]/u.test(text)) throw new FormatError("it holds a control character");
    if (!text.endsWith("\n")) throw new FormatError("its last line has no newline: it was cut short or trimmed");
    return parse(text);
  } catch (error) {
    // Spaces explain only a failure, because a signer may put them in a checkpoint's extension lines.
    const damage = error instanceof FormatError ? describePastingDamage(text) : undefined;
    throw damage === undefined ? error : new FormatError(damage);
  }
}

/** The input's bytes. It throws a `FormatError` if there are more than `maxBytes`. */
export function bytesOf(input: SignedText, maxBytes: number): Uint8Array {
  // UTF-8 takes at least one byte for each unit of a string, so a string that is too long need not be encoded.
  const bytes = typeof input === "string" && input.length <= maxBytes ? encodeUtf8(input) : input;
  if (typeof bytes === "string" || bytes.length > maxBytes) {
    throw new FormatError(`it is larger than ${maxBytes / 2 ** 20} MiB`);
  }
  if (typeof input === "string" && !input.isWellFormed()) throw new FormatError("it is not valid UTF-8");
  return bytes;
}

/** Whether the text is a SHA-256 value in standard base64. */
export function isTreeHash(text: string): boolean {
  return decodeBase64(text)?.length === 32;
}

/** Reads a tree size or an index. `name` is what an error calls it. */
export function parseCount(text: string, name: string): number {
  if (!/^(?:0|[1-9][0-9]*)$/.test(text)) {
    throw new FormatError(`its ${name} is not a decimal number without sign or leading zeros`);
  }
  const count = Number(text);
  if (!Number.isSafeInteger(count)) throw new FormatError(`its ${name} is larger than 2^53 - 1`);
  return count;
}

/** Decodes UTF-8 with LF line ends, or throws a `FormatError` that names how the file was saved instead. */
export function decodeText(bytes: Uint8Array): string {
  if (hasUtf16Mark(bytes)) {
    throw new FormatError("it was saved as UTF-16, as Windows PowerShell's > does; convert it to UTF-8 with LF");
  }
  const text = decodeUtf8(bytes);
  if (text === undefined) throw new FormatError("it is not valid UTF-8");
  if (text === "") throw new FormatError("it is empty");
  if (text.startsWith("\ufeff")) {
    throw new FormatError("it begins with a byte order mark (BOM), as some Windows editors add; save it without one");
  }
  if (text.trimStart().startsWith("PRIVATE+KEY+")) throw new FormatError("it is a private key");
  if (text.includes("\r")) throw new FormatError("its lines end in CRLF, as on Windows, or CR; convert them to LF");
  return text;
}

function describePastingDamage(text: string): string | undefined {
  const lines = text.split("\n");
  const remedy = "as pasting can leave it. Every byte counts, so remove";
  if (lines[0]?.trim() === "") return `its first line is blank, ${remedy} that line`;
  const indented = lines.findIndex((line) => /^\s+\S/.test(line));
  if (indented !== -1) return `its line ${indented + 1} is indented, ${remedy} the indentation of each line`;
  const padded = lines.findIndex((line) => line !== line.trimEnd());
  if (padded !== -1) return `its line ${padded + 1} has trailing spaces, ${remedy} the spaces that end each line`;
  return undefined;
}

function hasUtf16Mark([first, second]: Uint8Array): boolean {
  return (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
}
