// Server-sent events, cut apart so that each can be written again. A parser for clients would lose the comments that
// keep a connection alive, and the events that have only an id.
import { MAX_SCREENED_BYTES } from "./screen.js";

/** Any other line is dropped, since clients differ on where a line with unusual characters ends. */
const PLAIN_LINE = /^(?::[ -~]*|(?:id|event|retry)(?::[ -~\u00a0-\u2027\u202a-\uffff]*)?)$/;

export interface ServerEvent {
  /** The lines other than `data`. */
  fields: string[];
  data: string | undefined;
}

/** Cuts a stream into events. */
export class EventCutter {
  readonly #onEvent: (event: ServerEvent) => void;
  readonly #decoder = new TextDecoder();
  #event: ServerEvent = { fields: [], data: undefined };
  #line = "";
  #size = 0;
  #endedWithCr = false;

  constructor(onEvent: (event: ServerEvent) => void) {
    this.#onEvent = onEvent;
  }

  /** Gives false, and reads no further, once an event is longer than the gate screens. */
  write(chunk: Buffer): boolean {
    this.#size += chunk.length;
    if (this.#size > MAX_SCREENED_BYTES) return false;
    const text = this.#decoder.decode(chunk, { stream: true });
    const lines = (this.#endedWithCr ? text.replace(/^\n/, "") : text).split(/\r\n|\r|\n/);
    this.#endedWithCr = text.endsWith("\r");
    lines[0] = this.#line + lines[0];
    this.#line = lines.pop() as string;
    for (const line of lines) this.#takeLine(line);
    return true;
  }

  #takeLine(line: string): void {
    const event = this.#event;
    if (line === "data" || line.startsWith("data:")) {
      const value = line.slice(line.startsWith("data: ") ? 6 : 5);
      event.data = event.data === undefined ? value : `${event.data}\n${value}`;
    } else if (PLAIN_LINE.test(line)) event.fields.push(line);
    // A comment between events is passed on at once, for it may be all that keeps the connection open.
    const isLoneComment = line.startsWith(":") && event.data === undefined && event.fields.length === 1;
    if (line !== "" && !isLoneComment) return;
    this.#event = { fields: [], data: undefined };
    this.#size = 0;
    if (event.data !== undefined || event.fields.length > 0) this.#onEvent(event);
  }
}

/** The text of an event. JSON has line breaks only between its tokens, so making them spaces changes no value. */
export function eventOf(fields: readonly string[], data: string | undefined): string {
  const lines = data === undefined ? fields : [...fields, `data: ${data.replaceAll("\n", " ")}`];
  return `${lines.join("\n")}\n\n`;
}
