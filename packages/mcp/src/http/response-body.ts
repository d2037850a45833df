import type { IncomingMessage, ServerResponse } from "node:http";
import { Transform } from "node:stream";
import { SERVER_SHAPE } from "../wire/fields.js";
import { MessageReader } from "../wire/reader.js";
import { CODINGS, codingName } from "./encodings.js";
import { type EventStreamListener, EventStreamObserver } from "./event-stream.js";

/**
 * Copies an answer's body to the client, unchanged, chunk by chunk and at the client's pace. The listener, if there is
 * one, hears of the messages in it.
 */
export function relayBody(answer: IncomingMessage, client: ServerResponse, listener?: EventStreamListener): void {
  const name = codingName(answer.headers["content-encoding"]);
  const coding = name === undefined ? undefined : CODINGS.get(name);
  if (listener && coding) {
    const tap = decodingTap(coding.createDecoder(), observerFor(answer, listener));
    client.on("close", () => tap.destroy());
    answer.pipe(tap).pipe(client);
    return;
  }
  answer.pipe(client);
  if (listener && name === undefined) observeOnceSent(answer, client, observerFor(answer, listener));
}

export function isEventStream(answer: IncomingMessage): boolean {
  return /^text\/event-stream/i.test(answer.headers["content-type"] ?? "");
}

/** A function that finds the messages in the chunks of an answer which is not encoded. */
export function observerFor(answer: IncomingMessage, listener: EventStreamListener): (chunk: Buffer) => void {
  if (isEventStream(answer)) {
    const events = new EventStreamObserver(listener);
    return (chunk) => events.write(chunk);
  }
  const reader = new MessageReader(listener.shape ?? SERVER_SHAPE, listener.onMessage);
  return (chunk) => reader.readLines(chunk);
}

/** Observes each chunk only after it has left, so that the client works on an answer while its result is recorded. */
function observeOnceSent(answer: IncomingMessage, client: ServerResponse, observe: (chunk: Buffer) => void): void {
  const unobserved: Buffer[] = [];
  function catchUp(): void {
    for (const chunk of unobserved.splice(0)) observe(chunk);
  }
  answer.on("data", (chunk: Buffer) => {
    if (unobserved.push(chunk) === 1) setImmediate(catchUp);
  });
  // This must run before the listener that gives up on the calls which are still open.
  client.prependListener("close", catchUp);
}

/** Passes on each compressed chunk once it has been decoded, so that a stream cannot end before its answer is seen. */
function decodingTap(decoder: Transform, observe: (chunk: Buffer) => void): Transform {
  let passOn: (() => void) | undefined;
  function release(): void {
    const pending = passOn;
    passOn = undefined;
    pending?.();
  }
  // A body that cannot be decoded still passes. Its calls are then recorded as unanswered.
  decoder.on("data", observe).on("error", release);
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      passOn = () => done(null, chunk);
      if (decoder.writable) decoder.write(chunk, release);
      else release();
    },
    destroy(error, done): void {
      decoder.destroy();
      done(error);
    },
  });
}
