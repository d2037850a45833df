// Taking a client's message or batch apart for recording, and putting the members that may pass together again.
import type { Fields, Shape } from "../wire/fields.js";
import { MessageReader } from "../wire/reader.js";

/** Reads the fields of one message after another. Each has passed the strict parser. */
export class FieldReader {
  readonly #reader: MessageReader;
  #fields: Fields = {};

  constructor(shape: Shape) {
    this.#reader = new MessageReader(shape, (fields) => {
      this.#fields = fields;
    });
  }

  read(bytes: Uint8Array): Fields {
    this.#fields = {};
    this.#reader.readLines(Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes));
    return this.#fields;
  }
}

/** A batch of these members, each with its exact bytes. */
export function asBatch(members: readonly Uint8Array[], ending = ""): Buffer {
  const parts = members.flatMap((member, index) => [Buffer.from(index === 0 ? "[" : ","), member]);
  return Buffer.concat([...parts, Buffer.from(`]${ending}`)]);
}
