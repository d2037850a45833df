const LINE_FEED = Buffer.from("\n");

/** The JSON text of a call's arguments or result. */
export interface PayloadText {
  /** The text's beginning, or undefined if the value cannot be written as JSON. */
  bytes(): Uint8Array | undefined;
}

/** Collects a payload as it streams by, up to a limit. The values of a repeated key follow each other, one a line. */
export class StreamedPayload implements PayloadText {
  readonly #parts: Buffer[] = [];
  #room: number;

  constructor(limit: number) {
    this.#room = limit;
  }

  beginValue(): void {
    if (this.#parts.length > 0) this.add(LINE_FEED, 0, 1);
  }

  add(bytes: Buffer, start: number, end: number): void {
    const length = Math.min(end - start, this.#room);
    if (length <= 0) return;
    this.#parts.push(Buffer.from(bytes.subarray(start, start + length)));
    this.#room -= length;
  }

  bytes(): Uint8Array {
    return Buffer.concat(this.#parts);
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
