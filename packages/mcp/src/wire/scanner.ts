import type { Fields, Shape } from "./fields.js";
import { MessageReader } from "./reader.js";
import { indexOrEnd } from "./tokens.js";

const LF = 0x0a;
const CR = 0x0d;

export interface ScanListener {
  /** Called at a message's closing brace, without waiting for the end of its line. */
  onMessage(fields: Fields, line: number): void;
  /** Called when the text that begins on this line is not JSON-RPC under any framing. */
  onUnreadable?(line: number): void;
}

/** A reader that goes on past a line break because its value is still open, and the line on which it began. */
interface Continuation {
  reader: MessageReader;
  line: number;
}

/**
 * Finds the messages in one direction of a stdio stream.
 *
 * Servers frame their input in three ways: lines ended by LF, lines ended by CR or LF, and JSON values wherever they
 * end. The scanner finds a message under any of the three, and reports it once. Well-formed traffic needs one reader.
 * When a value is still open at a line break, its reader goes on, and a second reader starts on the next line.
 */
export class MessageScanner {
  readonly #shape: Shape;
  readonly #listener: ScanListener;
  /** Reads as a server that ends a message at every CR or LF. */
  #reader: MessageReader;
  /** Reads on past a CR, as a server that ends a message only at LF. */
  #pastCr: Continuation | undefined;
  /** Reads on past an LF, as a server that ignores lines. */
  #pastLf: Continuation | undefined;
  /** The offsets of the messages found on the current stretch of input, since two readers may find the same one. */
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
      if (end < chunk.length) this.#endLine(end === lf);
      start = end + 1;
    }
    this.#offset += chunk.length;
  }

  /** Ends the stream. A message that is still open is reported as unreadable. */
  end(): void {
    this.#endLine(true);
    if (this.#pastLf) this.#reportUnreadable(this.#pastLf.line);
    this.#pastLf = undefined;
  }

  #endLine(isLf: boolean): void {
    const reader = this.#reader;
    const byte = isLf ? LF : CR;
    reader.readBreak(byte);
    const continuations = [this.#pastLf, this.#pastCr];
    this.#pastLf = this.#continuePastBreak(this.#pastLf, byte);
    this.#pastCr = this.#continuePastBreak(this.#pastCr, byte);
    // A line that is not a message by itself is not reported if it is part of a longer message.
    if (reader.failed && !continuations.some((longer) => longer && !longer.reader.failed))
      this.#reportUnreadable(this.#line);
    if (reader.unfinished) this.#pastCr ??= { reader, line: this.#line };
    if (reader.unfinished || reader.failed) this.#reader = this.#newReader();
    if (!isLf) return;
    this.#pastLf ??= this.#pastCr;
    this.#pastCr = undefined;
    this.#line++;
  }

  #continuePastBreak(continuation: Continuation | undefined, byte: number): Continuation | undefined {
    continuation?.reader.readBreak(byte);
    if (continuation?.reader.failed) this.#reportUnreadable(continuation.line);
    return continuation?.reader.unfinished ? continuation : undefined;
  }

  #reportUnreadable(line: number): void {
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
