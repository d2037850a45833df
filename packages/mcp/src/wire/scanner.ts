import type { Fields, Shape } from "./fields.js";
import { MessageReader } from "./reader.js";

const LF = 0x0a;
const CR = 0x0d;

export interface ScanListener {
  /** A message has closed, on this line of the stream. */
  onMessage(fields: Fields, line: number): void;
  /** Text that begins on this line is no JSON-RPC under any framing. */
  onUnreadable?(line: number): void;
}

/** A reader whose value was still open at a line break. */
interface Carried {
  reader: MessageReader;
  line: number;
}

/**
 * Finds the messages in one direction of a stdio stream.
 *
 * Servers frame their input in three ways: lines ended by LF, lines ended by CR or LF, and JSON values wherever they
 * end. A message under any of the three is found, once. Well-formed traffic needs one reader; a value left open at a
 * break keeps its reader, beside a fresh one for the next line.
 */
export class MessageScanner {
  readonly #shape: Shape;
  readonly #listener: ScanListener;
  #reader: MessageReader;
  #pastCr: Carried | undefined;
  #pastLf: Carried | undefined;
  /** Where the messages began that the readers have found in the bytes at hand. */
  readonly #found = new Set<number>();
  #offset = 0;
  #line = 1;
  #lastUnreadable = 0;

  constructor(shape: Shape, listener: ScanListener) {
    this.#shape = shape;
    this.#listener = listener;
    this.#reader = this.#newReader();
  }

  /** Scans the next bytes of the stream, and keeps no reference to them. */
  write(chunk: Buffer): void {
    let lf = indexOrEnd(chunk, LF, 0);
    let cr = indexOrEnd(chunk, CR, 0);
    for (let start = 0; start < chunk.length; ) {
      if (lf < start) lf = indexOrEnd(chunk, LF, start);
      if (cr < start) cr = indexOrEnd(chunk, CR, start);
      const end = Math.min(lf, cr);
      this.#pastLf?.reader.read(chunk, start, end, this.#offset);
      this.#pastCr?.reader.read(chunk, start, end, this.#offset);
      this.#reader.read(chunk, start, end, this.#offset);
      if (this.#found.size > 0) this.#found.clear();
      if (end < chunk.length) this.#break(end === lf);
      start = end + 1;
    }
    this.#offset += chunk.length;
  }

  /** The stream is over, so whatever is still open is unreadable. */
  end(): void {
    this.#break(true);
    if (this.#pastLf) this.#unreadable(this.#pastLf.line);
    this.#pastLf = undefined;
  }

  #break(isLf: boolean): void {
    const reader = this.#reader;
    reader.readBreak();
    const carried = [this.#pastLf, this.#pastCr];
    this.#pastLf = this.#carryOn(this.#pastLf);
    this.#pastCr = this.#carryOn(this.#pastCr);
    // A line that makes no sense alone is fine as a part of a longer message.
    if (reader.failed && !carried.some((longer) => longer && !longer.reader.failed)) this.#unreadable(this.#line);
    if (reader.unfinished) this.#pastCr ??= { reader, line: this.#line };
    if (reader.unfinished || reader.failed) this.#reader = this.#newReader();
    if (!isLf) return;
    this.#pastLf ??= this.#pastCr;
    this.#pastCr = undefined;
    this.#line++;
  }

  #carryOn(carried: Carried | undefined): Carried | undefined {
    carried?.reader.readBreak();
    if (carried?.reader.failed) this.#unreadable(carried.line);
    return carried?.reader.unfinished ? carried : undefined;
  }

  #unreadable(line: number): void {
    if (line !== this.#lastUnreadable) this.#listener.onUnreadable?.(line);
    this.#lastUnreadable = line;
  }

  #newReader(): MessageReader {
    return new MessageReader(this.#shape, (fields, offset) => {
      if (this.#found.has(offset)) return;
      if (this.#pastLf || this.#pastCr) this.#found.add(offset);
      this.#listener.onMessage(fields, this.#line);
    });
  }
}

function indexOrEnd(chunk: Buffer, byte: number, from: number): number {
  const index = chunk.indexOf(byte, from);
  return index === -1 ? chunk.length : index;
}
