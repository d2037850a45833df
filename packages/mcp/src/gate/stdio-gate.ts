import { isUtf8 } from "node:buffer";
import type { JsonObject } from "@audit-record/core/internal";
import { type RequestReading, readRequest, tooLarge } from "@audit-record/gate/internal";
import { NoticeLimiter } from "../session/notices.js";
import type { Fields, Shape } from "../wire/fields.js";
import { MessageScanner } from "../wire/scanner.js";
import { asBatch, FieldReader } from "./batches.js";
import { Conversation, type Link } from "./conversation.js";
import type { GateOptions } from "./findings.js";
import { type Fate, Gate, type GateSurroundings } from "./gate.js";
import { type Cut, LineCutter } from "./line-cutter.js";
import { isPlainlyHarmless, MAX_SCREENED_BYTES, needsScreening, screen } from "./screen.js";

const CR = 0x0d;
/** The client's input is not read while more than this waits for the gate to finish a listing. */
const MAX_QUEUED_BYTES = 1024 * 1024;

export interface StdioEnds extends Omit<GateSurroundings, "onToolsChanged"> {
  /** What is read of a client's message in order to record it. */
  shape: Shape;
  toServer(bytes: Buffer | string): void;
  toClient(bytes: Buffer | string): void;
  /** Called with what the server sent, once the client has been sent its share of it. */
  onServerLine(bytes: Buffer): void;
}

/** A line from the client, or a piece of one that is over the limit. */
interface Line {
  bytes: Buffer;
  cut: Cut;
  reading: RequestReading;
}

/** Puts a {@link Gate} between a client and a server that exchange lines. */
export class StdioGate {
  readonly #gate: Gate;
  readonly #ends: StdioEnds;
  readonly #conversation: Conversation;
  readonly #notices: NoticeLimiter;
  readonly #clientLines: LineCutter;
  readonly #serverLines: LineCutter;
  readonly #fields: FieldReader;
  /** Reads ambiguous text as the laxest server would, so that every call in it is on record. */
  readonly #scanner: MessageScanner;
  readonly #suspects: Fields[] = [];
  readonly #ownRequests = new Map<unknown, (response: JsonObject) => void>();
  /** The lines that wait behind one which the gate cannot judge yet, so that none overtakes it. */
  readonly #queue: Line[] = [];
  #queuedBytes = 0;
  #waiting: Promise<void> | undefined;
  #isInsideLongLine = false;
  #isClosed = false;

  constructor(options: GateOptions, ends: StdioEnds) {
    const maxBytes = options.policy.maxMessageBytes;
    this.#ends = ends;
    this.#notices = new NoticeLimiter(ends.onNotice);
    this.#gate = new Gate(options, { ...ends, onToolsChanged: () => this.#announce() });
    this.#conversation = new Conversation({
      session: ends.session,
      attribution: ends.attribution,
      tools: this.#gate.toolsFor(""),
      caller: "",
      ask: (request, signal) => this.#ask(request, signal),
    } satisfies Link);
    this.#fields = new FieldReader(ends.shape);
    this.#scanner = new MessageScanner(ends.shape, { onMessage: (fields) => this.#suspects.push(fields) });
    // The limit is on the message, and a line also has its CR and LF.
    this.#clientLines = new LineCutter(maxBytes + 2, (bytes, cut) => {
      const reading = cut === "whole" ? readRequest(bytes, { maxBytes, framing: "line" }) : tooLarge(maxBytes);
      this.#takeClientLine({ bytes, cut, reading });
    });
    this.#serverLines = new LineCutter(MAX_SCREENED_BYTES, (bytes, cut) => this.#takeServerLine(bytes, cut));
  }

  /** Takes the client's bytes. If it gives a promise, give it no more until that resolves. */
  fromClient(chunk: Buffer): Promise<void> | undefined {
    this.#clientLines.write(chunk);
    return this.#queuedBytes > MAX_QUEUED_BYTES ? this.#waiting : undefined;
  }

  fromServer(chunk: Buffer): void {
    this.#serverLines.write(chunk);
  }

  /** Resolves once all that the client sent has been judged. A client that has left has given up its held calls. */
  async endOfInput(): Promise<void> {
    this.#clientLines.end();
    while (this.#waiting) await this.#waiting;
    await this.#gate.withdraw();
  }

  endOfOutput(): void {
    this.#serverLines.end();
  }

  /** Records the end of every call that the gate still has. Call it before the session's close is recorded. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.endOfOutput();
    for (const answer of this.#ownRequests.values()) answer({});
    while (this.#waiting) await this.#waiting;
    await this.#gate.close();
    this.#notices.showTotals();
  }

  #takeClientLine(line: Line): void {
    const { reading } = line;
    // The server may need the client's answer to a request of its own before it can list its tools.
    if (!this.#waiting || (reading.ok && reading.messages.every(({ kind }) => kind === "response"))) {
      this.#begin(line);
      return;
    }
    this.#queue.push(line);
    this.#queuedBytes += line.bytes.length;
  }

  #begin(line: Line): void {
    const preparing = line.reading.ok ? this.#gate.prepare(line.reading.messages, this.#conversation) : undefined;
    if (!preparing) {
      this.#pass(line);
      return;
    }
    this.#waiting = preparing.then(() => {
      this.#waiting = undefined;
      this.#pass(line);
      this.#queuedBytes = 0;
      for (const next of this.#queue.splice(0)) this.#takeClientLine(next);
    });
  }

  #pass({ bytes, cut, reading }: Line): void {
    if (!reading.ok) {
      this.#passAmbiguous(bytes, cut, reading.detail);
      return;
    }
    const allowed: Uint8Array[] = [];
    const answers: string[] = [];
    for (const message of reading.messages) {
      const fate = this.#gate.decide(message, this.#fields.read(message.bytes), this.#conversation);
      const isOwed = message.kind === "request";
      if (fate instanceof Promise) {
        const held = reading.batch ? asBatch([message.bytes], "\n") : bytes;
        void fate.then((ended) => this.#endHold(ended, held, isOwed, reading.batch));
      } else if (fate.forward) allowed.push(message.bytes);
      else if (isOwed) answers.push(fate.answer);
    }
    if (allowed.length === reading.messages.length) this.#ends.toServer(bytes);
    else if (allowed.length > 0) this.#ends.toServer(asBatch(allowed, "\n"));
    this.#answer(answers, reading.batch);
  }

  #endHold(fate: Fate, bytes: Buffer, isOwed: boolean, batch: boolean): void {
    if (fate.forward) this.#ends.toServer(bytes);
    // A request that its client has cancelled is not answered.
    else if (isOwed && fate.reason !== "cancelled") this.#answer([fate.answer], batch);
  }

  #passAmbiguous(bytes: Buffer, cut: Cut, detail: string): void {
    const { enforces } = this.#gate;
    this.#scanner.write(bytes);
    this.#isInsideLongLine = cut === "partial" && !enforces;
    // A gate that only watches forwards the line, so the server may read on into the next one, and the scanner must too.
    if (enforces && cut !== "partial") this.#scanner.end();
    if (cut !== "partial" || this.#suspects.length > 0) {
      this.#notices.add(`the gate ${enforces ? "refused" : "flagged"} a message that a server might read differently`);
      const answers = this.#gate.objectToAmbiguous(this.#suspects.splice(0), detail, this.#conversation.link);
      for (const answer of answers) this.#answer([answer], false);
    }
    if (!enforces) this.#ends.toServer(bytes);
  }

  #answer(answers: readonly string[], batch: boolean): void {
    if (answers.length > 0) this.#ends.toClient(batch ? `[${answers.join(",")}]\n` : `${answers[0]}\n`);
  }

  #takeServerLine(bytes: Buffer, cut: Cut): void {
    const mayPass = !needsScreening(this.#gate) || (cut === "whole" && isPlainlyHarmless(bytes, this.#conversation));
    const share = mayPass ? bytes : this.#screen(bytes, cut);
    if (share !== undefined) this.#ends.toClient(share);
    this.#ends.onServerLine(bytes);
  }

  #screen(bytes: Buffer, cut: Cut): Buffer | string | undefined {
    const { enforces } = this.#gate;
    const text = cut === "whole" ? bytes.toString() : undefined;
    const onOwnAnswer = (response: JsonObject): void => this.#ownRequests.get(response.id)?.(response);
    const screened = text === undefined ? "unreadable" : screen(text, this.#gate, this.#conversation, onOwnAnswer);
    if (typeof screened === "object") return `${screened.text}\n`;
    if (screened === "dropped") return undefined;
    if (!enforces) return bytes;
    if (screened === "unreadable") {
      if (text?.trim() !== "")
        this.#notices.add("the gate dropped a line of the server's that is not JSON, or is too long");
      return undefined;
    }
    // Some clients end a line at a CR, and some drop invalid UTF-8. Either could find a message that was not screened.
    return bytes.includes(CR) || !isUtf8(bytes) ? (text as string).replace(/\r(?!\n)/g, " ") : bytes;
  }

  #ask(request: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    if (this.#isClosed || this.#isInsideLongLine || signal.aborted) return Promise.reject(new Error("Not sent."));
    const answered = new Promise<JsonObject>((resolve, reject) => {
      const giveUp = (): void => reject(signal.reason);
      signal.addEventListener("abort", giveUp);
      this.#ownRequests.set(request.id, (response) => {
        signal.removeEventListener("abort", giveUp);
        resolve(response);
      });
    });
    this.#ends.toServer(`${JSON.stringify(request)}\n`);
    return answered.finally(() => this.#ownRequests.delete(request.id));
  }

  #announce(): void {
    for (const notice of this.#conversation.listChangedNotices()) this.#ends.toClient(`${notice}\n`);
  }
}
