/** Thrown by this package's parsers and turned into a finding at its surface. It never quotes the input. */
export class FormatError extends Error {}

/** A note or a proof, as text or as the bytes of its file. */
export type SignedText = string | Uint8Array;

/**
 * Reads a note or a proof. Signatures cover exact bytes, so nothing is repaired; but what an editor or a shell did
 * to the file is named, since it would otherwise look like forgery.
 */
export function decodeLines(input: SignedText, maxBytes: number): string {
  if (Buffer.byteLength(input) > maxBytes) throw new FormatError(`it is larger than ${maxBytes / 2 ** 20} MiB`);
  if (typeof input !== "string" && isUtf16(input)) {
    throw new FormatError("it was saved as UTF-16, as Windows PowerShell's > does; convert it to UTF-8 with LF");
  }
  const text = typeof input === "string" ? input : decodeUtf8(input);
  if (text === undefined || !text.isWellFormed()) throw new FormatError("it is not valid UTF-8");
  if (text === "") throw new FormatError("it is empty");
  if (text.startsWith("\ufeff")) {
    throw new FormatError("it begins with a byte order mark (BOM), as some Windows editors add; save it without one");
  }
  if (text.startsWith("PRIVATE+KEY+")) throw new FormatError("it is a private key");
  if (text.includes("\r")) throw new FormatError("its lines end in CRLF, as on Windows, or CR; convert them to LF");
  if (/[^\n -\u{10ffff}]/u.test(text)) throw new FormatError("it holds a control character");
  if (!text.endsWith("\n")) throw new FormatError("its last line has no newline: it was cut short or trimmed");
  return text;
}

/** Strict UTF-8, with a byte order mark kept as a character. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Accepts only the one standard spelling of the bytes, where Node.js would skip whatever it doesn't know. */
export function decodeBase64(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, "base64");
  return bytes.toString("base64") === text ? bytes : undefined;
}

/** Whether the text is a SHA-256 value in standard base64. */
export function isTreeHash(text: string): boolean {
  return decodeBase64(text)?.length === 32;
}

/** Reads a tree size or an index. */
export function parseCount(text: string, what: string): number {
  if (!/^(?:0|[1-9][0-9]*)$/.test(text)) {
    throw new FormatError(`its ${what} is not a decimal number without sign or leading zeros`);
  }
  const count = Number(text);
  if (!Number.isSafeInteger(count)) throw new FormatError(`its ${what} is larger than 2^53 - 1`);
  return count;
}

function isUtf16([first, second]: Uint8Array): boolean {
  return (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
}
