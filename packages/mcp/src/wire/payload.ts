const LINE_FEED = Buffer.from("\n");

/** The JSON text of a call's arguments or result. */
export interface PayloadText {
  /** The text's beginning, or undefined if the value cannot be written as JSON. */
  bytes(): Uint8Array | undefined;
}

/** Collects a payload as it streams by, up to a limit. The values of a repeated key follow each other, one a line. */
export class StreamedPayload implements PayloadText {
  readonly #limit: number;
  /** One buffer that doubles, since a payload may arrive in a million pieces. */
  #buffer: Buffer = Buffer.alloc(0);
  #length = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  beginValue(): void {
    if (this.#length > 0) this.add(LINE_FEED, 0, 1);
  }

  add(bytes: Buffer, start: number, end: number): void {
    const needed = Math.min(this.#length + end - start, this.#limit);
    if (needed > this.#buffer.length) this.#buffer = Buffer.concat([this.#buffer], Math.min(2 * needed, this.#limit));
    this.#length += bytes.copy(this.#buffer, this.#length, start, end);
  }

  bytes(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }
}

/** The payload of a message that has already been parsed. */
export function parsedPayload(value: unknown, limit: number): PayloadText {
  return {
    bytes(): Uint8Array | undefined {
      try {
        // A character takes at least one byte, and the extra one keeps a surrogate pair at the limit whole.
        return Buffer.from(JSON.stringify(value).slice(0, limit + 1)).subarray(0, limit);
      } catch {
        return undefined;
      }
    },
  };
}
