import { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import type { Upstream } from "../http/upstream.js";
import type { Disposition } from "../session/messages.js";
import { NoticeLimiter } from "../session/notices.js";
import type { Fields } from "../wire/fields.js";
import { Failure } from "./failures.js";
import { type HostLine, HostLines } from "./host-lines.js";
import { HttpClient } from "./http-client.js";

const MAX_OPEN_LINES = 1000;
const MAX_OPEN_TEXT = 128 * 1024 * 1024;
/** How long open requests may take once the input has ended. */
const LAST_ANSWERS_MS = 60_000;
const BAD_LINES = {
  "too-long": "A message from the host is longer than the bridge's limit of 64 MiB, so it was not sent.",
  "not-json": "A line from the host is not one JSON value in UTF-8, so it was not sent.",
};

export interface RemoteServerListener {
  /** Called just before the bridge answers a request in the server's place, so that its record tells what happened. */
  onFailedRequest(request: Fields, disposition: Disposition): void;
  onNotice(text: string): void;
}

/**
 * A Streamable HTTP server in the shape of a stdio one: it takes lines of JSON-RPC on `input`, and gives such lines on
 * `output`. Every request is answered, unless the host cancels it. It records nothing itself.
 */
export class RemoteServer {
  readonly input: Writable;
  /** Ends once the input has ended and the last answers have come, or after `stop`. */
  readonly output: Readable;
  readonly #listener: RemoteServerListener;
  readonly #notices: NoticeLimiter;
  readonly #client: HttpClient;
  /** The lines whose answers are worth waiting for at the end of input. */
  readonly #awaited = new Set<Promise<unknown>>();
  readonly #waitingForRoom: (() => void)[] = [];
  #openLines = 0;
  #openText = 0;
  #stopped: Promise<void> | undefined;
  #hasEnded = false;

  constructor(upstream: Upstream, listener: RemoteServerListener) {
    this.#listener = listener;
    this.#notices = new NoticeLimiter(listener.onNotice);
    this.#client = new HttpClient(upstream, {
      onMessage: (text) => {
        this.#write(text);
        return this.#room();
      },
      onFailure: (failure, requests) => this.#fail(failure, requests),
      onNotice: (text) => this.#notices.add(text),
    });
    const lines = new HostLines({
      onLine: (line) => this.#send(line),
      onBadLine: (problem, requests) => this.#fail(new Failure(BAD_LINES[problem]), requests),
    });
    this.input = new Writable({
      write: (chunk: Buffer, _encoding, done) => {
        lines.write(chunk);
        // The bridge's own errors would pile up for a host that writes and never reads.
        void this.#room().then(() => done());
      },
      final: (done) => {
        lines.endLine();
        const patience = delay(LAST_ANSWERS_MS, undefined, { ref: false });
        void Promise.race([Promise.all(this.#awaited), patience]).then(() => this.stop());
        done();
      },
    });
    this.output = new Readable({
      read: () => {
        for (const proceed of this.#waitingForRoom.splice(0)) proceed();
      },
    });
    this.output.on("close", () => void this.stop());
  }

  /** Answers the open requests with errors, ends the session, and then ends the output. */
  stop(): Promise<void> {
    this.#stopped ??= this.#client.close().then(() => {
      this.#notices.showTotals();
      this.#hasEnded = true;
      this.output.push(null);
    });
    return this.#stopped;
  }

  #send(line: HostLine): void {
    // Responses and cancellations are what frees the open requests, so they have room of their own.
    const share = line.requests.length > 0 ? 1 : 2;
    const { length } = line.text;
    if (this.#openLines >= share * MAX_OPEN_LINES || this.#openText + length > share * MAX_OPEN_TEXT) {
      const message = "The bridge's limit of 1,000 open requests or 128 MiB is reached, so a message was not sent.";
      this.#fail(new Failure(message), line.requests);
      return;
    }
    this.#openLines++;
    this.#openText += length;
    const finished: Promise<unknown> = this.#client.send(line).then(() => {
      this.#openLines--;
      this.#openText -= length;
      this.#awaited.delete(finished);
    });
    // A subscription is answered only when the server ends it.
    if (line.message?.method !== "subscriptions/listen") this.#awaited.add(finished);
  }

  #fail(failure: Failure, requests: readonly Fields[]): void {
    // A redirect's message names its target, which the server chooses, and the limiter keeps each text that it is given.
    const { status, message } = failure;
    if (status === undefined || status >= 400) this.#notices.add(message);
    else this.#notices.add("The message was not delivered.", `${message} `);
    for (const request of requests) {
      this.#listener.onFailedRequest(request, status === undefined ? "unanswered" : `http ${status}`);
      this.#write(failure.answer(request));
    }
  }

  /** Valid JSON has line breaks only between its tokens, so making them spaces changes no value. */
  #write(json: string): void {
    if (!this.#hasEnded) this.output.push(`${json.replace(/[\r\n]/g, " ")}\n`);
  }

  async #room(): Promise<void> {
    if (this.output.readableLength < this.output.readableHighWaterMark) return;
    await new Promise<void>((resolve) => this.#waitingForRoom.push(resolve));
  }
}
