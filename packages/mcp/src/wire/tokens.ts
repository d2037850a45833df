import { CUT_MARK, MAX_VALUE_LENGTH, type Value } from "./fields.js";

export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** Up to here a loop beats the cost of calling `indexOf`. */
const SHORT_STRING = 64;
const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const LITERALS = new Map<string, Value>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const WORD_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w.+-]/.test(String.fromCharCode(byte))));

/** The index of a string's closing quote; else `end`, or `end + 1` if the next byte to come is escaped. */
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

/** Collects the beginning of a token that may arrive in many chunks. */
export class TokenText {
  #parts: Buffer[] = [];
  #length = 0;

  /** Keeps a part of a token that goes on in the next chunk. */
  add(bytes: Buffer, start: number, end: number): void {
    const room = MAX_VALUE_LENGTH - this.#length;
    if (room > 0) this.#parts.push(Buffer.from(bytes.subarray(start, Math.min(end, start + room))));
    this.#length += end - start;
  }

  /** The string whose last part this is. */
  takeString(bytes: Buffer, start: number, end: number): string {
    const text = this.#take(bytes, start, end);
    return text.includes("\\") ? text.replace(/\\(u[0-9a-fA-F]{4}|.)/g, decodeEscape) : text;
  }

  /** The number or literal whose last part this is. */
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
