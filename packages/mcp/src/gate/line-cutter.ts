const LF = 0x0a;

/** `whole` is a line with its LF. A line over the limit comes in pieces: some that are `partial`, and a `last`. */
export type Cut = "whole" | "partial" | "last";

/** Cuts a stream into lines, and keeps no more than `maxBytes` of one. */
export class LineCutter {
  readonly #maxBytes: number;
  readonly #onCut: (bytes: Buffer, cut: Cut) => void;
  #parts: Buffer[] = [];
  #size = 0;

  constructor(maxBytes: number, onCut: (bytes: Buffer, cut: Cut) => void) {
    this.#maxBytes = maxBytes;
    this.#onCut = onCut;
  }

  write(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const lf = chunk.indexOf(LF, start);
      const end = lf === -1 ? chunk.length : lf + 1;
      this.#parts.push(end - start === chunk.length ? chunk : chunk.subarray(start, end));
      this.#size += end - start;
      if (lf !== -1) this.end();
      else if (this.#size > this.#maxBytes) this.#onCut(this.#take(), "partial");
      start = end;
    }
  }

  /** Ends the current line, as the end of the stream does. */
  end(): void {
    const size = this.#size;
    this.#size = 0;
    if (size > 0) this.#onCut(this.#take(), size > this.#maxBytes ? "last" : "whole");
  }

  #take(): Buffer {
    const parts = this.#parts;
    this.#parts = [];
    return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  }
}
