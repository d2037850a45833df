import { isObject, type JsonObject } from "@audit-record/core/internal";
import { CLIENT_SHAPE, type Fields } from "../wire/fields.js";
import { MessageScanner } from "../wire/scanner.js";

/** The longest message that the bridge carries, in either direction. */
export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

const LF = 0x0a;
const decoder = new TextDecoder("utf-8", { fatal: true });

/** A line from the host that holds one JSON-RPC message or one batch. */
export interface HostLine {
  text: string;
  /** The parsed message. A batch has none. */
  message: JsonObject | undefined;
  /** The requests in it, which are owed an answer. */
  requests: Fields[];
}

export interface HostLineListener {
  onLine(line: HostLine): void;
  /** Called for a line that cannot be sent. A line that is too long may be reported several times, as it is read. */
  onBadLine(problem: "too-long" | "not-json", requests: Fields[]): void;
}

/**
 * Cuts the host's bytes into lines. Requests are found by the scanner that also records them, so that every recorded
 * call gets an answer, even from a line that is too long to keep or is not quite JSON.
 */
export class HostLines {
  readonly #listener: HostLineListener;
  readonly #scanner: MessageScanner;
  #parts: Buffer[] = [];
  #size = 0;
  #requests: Fields[] = [];

  constructor(listener: HostLineListener) {
    this.#listener = listener;
    this.#scanner = new MessageScanner(CLIENT_SHAPE, {
      onMessage: (fields) => {
        if (fields.method && fields.id) this.#requests.push(fields);
      },
    });
  }

  write(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LF, start) + 1 || chunk.length;
      this.#add(chunk.subarray(start, end));
      if (chunk[end - 1] === LF) this.endLine();
      start = end;
    }
  }

  /** Ends the current line. Call it at the end of input, where the last line may lack its line feed. */
  endLine(): void {
    const bytes = Buffer.concat(this.#parts);
    this.#parts = [];
    this.#size = 0;
    const requests = this.#requests.splice(0);
    let text: string;
    let value: unknown;
    try {
      text = decoder.decode(bytes).replace(/\r?\n$/, "");
      if (text.trim() === "") return;
      value = JSON.parse(text);
    } catch {
      this.#listener.onBadLine("not-json", requests);
      return;
    }
    this.#listener.onLine({ text, message: isObject(value) ? value : undefined, requests });
  }

  #add(part: Buffer): void {
    this.#scanner.write(part);
    const wasTooLong = this.#size > MAX_MESSAGE_BYTES;
    this.#size += part.length;
    if (this.#size <= MAX_MESSAGE_BYTES) this.#parts.push(part);
    else if (!wasTooLong || this.#requests.length > 0) {
      this.#parts = [];
      this.#listener.onBadLine("too-long", this.#requests.splice(0));
    }
  }
}

/** The value at a path of keys in parsed JSON, or undefined if there is none. */
export function valueAt(value: unknown, ...path: readonly string[]): unknown {
  return path.reduce((at, key) => (isObject(at) && Object.hasOwn(at, key) ? at[key] : undefined), value);
}
