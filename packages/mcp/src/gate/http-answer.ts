import type { IncomingMessage, ServerResponse } from "node:http";
import { Transform } from "node:stream";
import { codingName } from "../http/encodings.js";
import { Refusal } from "../http/refusal.js";
import { isEventStream } from "../http/response-body.js";
import type { Conversation } from "./conversation.js";
import { EventCutter, eventOf, type ServerEvent } from "./event-cutter.js";
import type { Gate } from "./gate.js";
import { MAX_SCREENED_BYTES, needsScreening, type Screened, screen } from "./screen.js";

const UNREADABLE = new Refusal(502, "the gate cannot read the server's answer, so it was not passed on");
/** The headers that would no longer be true of a body that the gate has written. */
const OF_THE_BODY = /^(?:content-(?:length|type|digest)|etag)$/i;

/** Screens the answer to one HTTP request, and adds the refusals of those members of a batch that were not sent. */
export class GatedAnswer {
  readonly #gate: Gate;
  readonly #conversation: Conversation;
  readonly #refusals: readonly string[];
  readonly #announcers: Set<() => void>;

  constructor(gate: Gate, conversation: Conversation, refusals: readonly string[], announcers: Set<() => void>) {
    this.#gate = gate;
    this.#conversation = conversation;
    this.#refusals = refusals;
    this.#announcers = announcers;
  }

  /** Whether the gate writes the answer, with `relay`. If not, the proxy relays it and also calls `watch`. */
  get isRewritten(): boolean {
    return this.#refusals.length > 0 || (this.#gate.enforces && needsScreening(this.#gate));
  }

  /** Compares an answer with the pins as it passes. */
  watch(answer: IncomingMessage): void {
    if (!needsScreening(this.#gate) || codingName(answer.headers["content-encoding"])) return;
    if (isEventStream(answer)) {
      const events = new EventCutter(({ data }) => void this.#screen(data));
      answer.on("data", (chunk: Buffer) => events.write(chunk));
    } else collect(answer, (body) => void (body && this.#screen(body.toString())));
  }

  /** Writes the answer to the client. `headers` is a flat list of names and values. */
  relay(answer: IncomingMessage, response: ServerResponse, headers: string[]): void {
    const status = answer.statusCode as number;
    // Node.js reads a status such as 000, and would throw when it is written.
    if (status < 200 || codingName(answer.headers["content-encoding"])) {
      answer.resume();
      UNREADABLE.send(response);
    } else if (isEventStream(answer)) this.#relayEvents(answer, response, withType(headers, "text/event-stream"));
    else {
      collect(answer, (body) => {
        if (response.headersSent || response.destroyed) return;
        const text = body && this.#rewrite(body, answer);
        if (text === undefined) UNREADABLE.send(response);
        else if (text === body) response.writeHead(status, headers).end(body);
        else response.writeHead(status === 202 ? 200 : status, withType(headers, "application/json")).end(text);
      });
    }
  }

  /** Gives the same buffer if the body may pass as it is, and undefined if it may not pass. */
  #rewrite(body: Buffer, { headers, statusCode = 0 }: IncomingMessage): Buffer | string | undefined {
    const given = body.toString();
    const screened = this.#screen(given);
    const mayHoldMessages = statusCode < 300 && /json|event-stream/i.test(headers["content-type"] ?? "json");
    const isBlank = given.trim() === "" || statusCode === 202;
    if (screened === "unreadable" && !isBlank) return mayHoldMessages ? undefined : body;
    const text = typeof screened === "object" ? screened.text : screened === "unchanged" ? given : "";
    if (this.#refusals.length === 0 || statusCode >= 300) {
      // A client that is sent the decoded text cannot read invalid UTF-8 in a way of its own.
      return Buffer.from(text).equals(body) || (isBlank && screened === "unreadable") ? body : text;
    }
    const members = text.trim().replace(/^\[(.*)\]$/s, "$1");
    return `[${[members, ...this.#refusals].filter((member) => member.trim() !== "").join(",")}]`;
  }

  #relayEvents(answer: IncomingMessage, response: ServerResponse, headers: string[]): void {
    const events = new EventCutter((event) => output.push(this.#rewriteEvent(event)));
    const output = new Transform({
      transform: (chunk: Buffer, _encoding, done) => done(events.write(chunk) ? null : new Error("Too long.")),
    });
    const announce = (): void => {
      if (output.writableEnded) return;
      for (const notice of this.#conversation.listChangedNotices()) output.push(eventOf([], notice));
    };
    this.#announcers.add(announce);
    response.on("close", () => this.#announcers.delete(announce));
    output.on("error", () => response.destroy());
    response.writeHead(answer.statusCode as number, headers).flushHeaders();
    for (const refusal of this.#refusals) output.push(eventOf([], refusal));
    answer.pipe(output).pipe(response);
  }

  /** An event that is dropped keeps its id, from which the client may resume. */
  #rewriteEvent({ fields, data }: ServerEvent): string {
    if (data === undefined || data.trim() === "") return eventOf(fields, data);
    const screened = this.#screen(data);
    if (screened === "unchanged") return eventOf(fields, data);
    return eventOf(fields, typeof screened === "object" ? screened.text : undefined);
  }

  #screen(text: string | undefined): Screened {
    return text === undefined ? "unchanged" : screen(text, this.#gate, this.#conversation);
  }
}

/** Gives the whole body, or undefined as soon as it is too long. */
function collect(answer: IncomingMessage, onBody: (body: Buffer | undefined) => void): void {
  let chunks: Buffer[] | undefined = [];
  let size = 0;
  answer.on("data", (chunk: Buffer) => {
    chunks?.push(chunk);
    size += chunk.length;
    if (!chunks || size <= MAX_SCREENED_BYTES) return;
    chunks = undefined;
    onBody(undefined);
  });
  answer.on("end", () => chunks && onBody(Buffer.concat(chunks)));
}

function withType(headers: readonly string[], type: string): string[] {
  const kept = headers.filter((_, index) => !OF_THE_BODY.test(headers[index - (index % 2)] as string));
  return [...kept, "Content-Type", type];
}
