// Server-sent events, as https://html.spec.whatwg.org/multipage/server-sent-events.html defines them.
import { type Fields, SERVER_SHAPE, type Shape } from "../wire/fields.js";
import { MessageReader } from "../wire/reader.js";
import { indexOrEnd } from "../wire/tokens.js";

const [LF, CR, COLON] = [0x0a, 0x0d, 0x3a];
/** How much of a field's name, an event's type or an event's id is kept. */
const MAX_TEXT = 1024;
/** How many messages of one event are kept. An event has several only if it answers a batch. */
const MAX_MESSAGES = 1000;
const BYTE_ORDER_MARK = "\xef\xbb\xbf";

export interface EventStreamListener {
  /** What to read of each message, if that is more than the usual fields. */
  shape?: Shape;
  /** Called for each JSON-RPC message of an event, at the blank line that ends the event. */
  onMessage(fields: Fields): void;
  /** Called with an event's id, before its messages. The text is Latin-1, as Node.js reads `Last-Event-ID`. */
  onEventId?(id: string): void;
}

/**
 * Finds the server's messages in an event stream as it passes. Unlike a parser that hands over each event's data, it
 * keeps only the fields that recording needs, so an event of any size costs next to no memory.
 */
export class EventStreamObserver {
  readonly #listener: EventStreamListener;
  /** The current line's field name, which is complete once `#inValue` is set. */
  #name = "";
  #inValue = false;
  #value = "";
  #afterCr = false;
  #firstLine = true;
  #type = "";
  #id: string | undefined;
  #reader: MessageReader | undefined;
  #messages: Fields[] = [];

  constructor(listener: EventStreamListener) {
    this.#listener = listener;
  }

  /** Scans the next bytes of the stream, and keeps no reference to them. */
  write(chunk: Buffer): void {
    let [lf, cr] = [-1, -1];
    for (let start = 0; start < chunk.length; ) {
      if (lf < start) lf = indexOrEnd(chunk, LF, start);
      if (cr < start) cr = indexOrEnd(chunk, CR, start);
      const end = Math.min(lf, cr);
      const endsCrLf = this.#afterCr && lf === start;
      if (end > start) this.#readLinePart(chunk, start, end);
      if (end < chunk.length && !endsCrLf) this.#endLine();
      this.#afterCr = chunk[end] === CR;
      start = end + 1;
    }
  }

  #readLinePart(chunk: Buffer, start: number, end: number): void {
    let at = start;
    if (!this.#inValue) {
      while (at < end && chunk[at] !== COLON) at++;
      this.#name = append(this.#name, chunk, start, at);
      if (at++ === end) return;
      if (this.#firstLine && this.#name.startsWith(BYTE_ORDER_MARK)) this.#name = this.#name.slice(3);
      this.#inValue = true;
    }
    if (this.#name === "data") {
      this.#reader ??= new MessageReader(this.#listener.shape ?? SERVER_SHAPE, (fields) => {
        if (this.#messages.length < MAX_MESSAGES) this.#messages.push(fields);
      });
      this.#reader.read(chunk, at, end, 0);
    } else if (this.#name === "id" || this.#name === "event") this.#value = append(this.#value, chunk, at, end);
  }

  #endLine(): void {
    const value = this.#value.startsWith(" ") ? this.#value.slice(1) : this.#value;
    if (this.#name === "data") this.#reader?.readBreak();
    else if (this.#name === "id") this.#id = value;
    else if (this.#name === "event") this.#type = value;
    else if (this.#name === "" && !this.#inValue) this.#endEvent();
    this.#name = this.#value = "";
    this.#inValue = this.#firstLine = false;
  }

  #endEvent(): void {
    if (this.#id) this.#listener.onEventId?.(this.#id);
    // Clients ignore events of any other type.
    if (this.#type === "" || this.#type === "message") {
      for (const fields of this.#messages) this.#listener.onMessage(fields);
    }
    this.#type = "";
    this.#id = this.#reader = undefined;
    this.#messages = [];
  }
}

function append(text: string, chunk: Buffer, start: number, end: number): string {
  return text + chunk.toString("latin1", start, Math.min(end, start + MAX_TEXT - text.length));
}
