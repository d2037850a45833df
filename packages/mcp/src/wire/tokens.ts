import { CUT_MARK, MAX_VALUE_LENGTH, type Value } from "./fields.js";

export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** For a string of up to this many bytes, a loop is faster than a call of `indexOf`. */
const SHORT_STRING = 64;
const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const LITERALS = new Map<string, Value>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const WORD_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w.+-]/.test(String.fromCharCode(byte))));

/** Finds a string's closing quote. If there is none, returns `end`, or `end + 1` if the byte at `end` is escaped. */
export function findStringEnd(bytes: Buffer, start: number, end: number): number {
  let at = start;
  while (at < end) {
    const stop = Math.min(end, at + SHORT_STRING);
    while (at < stop) {
      const byte = bytes[at];
      if (byte === QUOTE) return at;
      at += byte === BACKSLASH ? 2 : 1;
    }
    if (at >= end) break;
    const found = bytes.indexOf(QUOTE, at);
    const quote = found === -1 || found > end ? end : found;
    // The quote is escaped if an odd number of backslashes precede it. The loop then resumes at the last of them.
    let run = quote;
    while (run > at && bytes[run - 1] === BACKSLASH) run--;
    at = quote - ((quote - run) % 2);
  }
  return at;
}

/** The index after a number or literal. Any bare word counts, since some servers accept `NaN` and `Infinity`. */
export function findWordEnd(bytes: Buffer, start: number, end: number): number {
  let at = start;
  while (at < end && WORD_BYTES[bytes[at] as number]) at++;
  return at;
}

/** Where a byte next occurs, or the chunk's length if it does not. */
export function indexOrEnd(chunk: Buffer, byte: number, from: number): number {
  const index = chunk.indexOf(byte, from);
  return index === -1 ? chunk.length : index;
}

/** Collects the beginning of a token that may arrive in many chunks. */
export class TokenText {
  #parts: Buffer[] = [];
  #length = 0;

  /** Whether no earlier chunk held a part of the current token. */
  get isEmpty(): boolean {
    return this.#length === 0;
  }

  /** Keeps a part of a token that goes on in the next chunk. */
  add(bytes: Buffer, start: number, end: number): void {
    const room = MAX_VALUE_LENGTH - this.#length;
    if (room > 0) this.#parts.push(Buffer.from(bytes.subarray(start, Math.min(end, start + room))));
    this.#length += end - start;
  }

  /** Adds the last part of a string, and returns the whole with its escapes decoded. */
  takeString(bytes: Buffer, start: number, end: number): string {
    const text = this.#take(bytes, start, end);
    return text.includes("\\") ? text.replace(/\\(u[0-9a-fA-F]{4}|.)/g, decodeEscape) : text;
  }

  /** Adds the last part of a number or literal, and returns its value. */
  takeWord(bytes: Buffer, start: number, end: number): Value {
    const text = this.#take(bytes, start, end);
    const literal = LITERALS.get(text);
    return literal === undefined ? { numeral: text } : literal;
  }

  #take(bytes: Buffer, start: number, end: number): string {
    if (this.#length === 0 && end - start <= MAX_VALUE_LENGTH) return bytes.toString("utf8", start, end);
    this.add(bytes, start, end);
    const text = Buffer.concat(this.#parts).toString() + (this.#length > MAX_VALUE_LENGTH ? CUT_MARK : "");
    this.#parts = [];
    this.#length = 0;
    return text;
  }
}

function decodeEscape(_match: string, code: string): string {
  return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
}
