// A request's body is taken whole, and is forwarded only if the proxy can tell which calls it makes.
import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Zlib } from "node:zlib";
import { CLIENT_SHAPE, type Fields, type Shape } from "../wire/fields.js";
import { MessageReader } from "../wire/reader.js";
import { CODINGS, codingName } from "./encodings.js";
import { Refusal } from "./refusal.js";

const MIB = 1024 * 1024;
const MAX_BODY_BYTES = 32 * MIB;
/** The most that the bodies of all requests may hold at once, from their first byte until they are forwarded. */
const MAX_HELD_BYTES = 128 * MIB;
/** A body of this size is taken however much the others hold, so that large uploads cannot shut out ordinary calls. */
const SMALL_BODY_BYTES = 16 * 1024;
const MAX_BATCH = 1000;

const JSON_TYPE = /^(?:application\/(?:[\w.-]+\+)?json(?:-rpc)?|text\/plain)\s*(?:;|$)/i;
const FORM_TYPE = /^application\/x-www-form-urlencoded\s*(?:;|$)/i;
const UTF8_PARAMETER = /;\s*charset=("?)(?:utf-?8|us-ascii)\1\s*(?=;|$)/gi;

/** Collects the bodies of requests, within one limit on their memory. */
export class BodyCollector {
  #held = 0;

  /** Gives the whole body, which the caller must {@link release}. Rejects with a {@link Refusal}. */
  collect(request: IncomingMessage): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) throw tooLarge();
      let chunks: Buffer[] | undefined = [];
      let size = 0;
      // The rest of a refused body is read and dropped. Closing the connection instead could destroy the refusal.
      const refuse = (refusal: Refusal): void => {
        this.release(size);
        chunks = undefined;
        reject(refusal);
      };
      const onData = (chunk: Buffer): void => {
        if (!chunks) return;
        chunks.push(chunk);
        size += chunk.length;
        this.#held += chunk.length;
        if (size > MAX_BODY_BYTES) refuse(tooLarge());
        else if (size > SMALL_BODY_BYTES && this.#held > MAX_HELD_BYTES) {
          refuse(new Refusal(503, "too many large requests are arriving at once"));
        }
      };
      const onEnd = (): void => {
        // The listeners would otherwise keep the body alive, through this promise, for as long as the answer streams.
        request.off("data", onData).off("end", onEnd).off("close", onClose);
        if (chunks) resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks, size));
      };
      const onClose = (): void => {
        if (chunks) refuse(new Refusal(408, "the request's body did not arrive in full"));
      };
      request.on("data", onData).on("end", onEnd).on("close", onClose);
    });
  }

  release(bytes: number): void {
    this.#held -= bytes;
  }
}

/**
 * Finds the messages in a body, whatever the request's method and path, since servers differ on which they accept.
 * `headers` are those that the server will get.
 *
 * @throws {@link Refusal} if a server might find a call in the body that the proxy cannot.
 */
export function readMessages(body: Buffer, headers: IncomingHttpHeaders, shape: Shape = CLIENT_SHAPE): Fields[] {
  if (body.length === 0) return [];
  const type = headers["content-type"] ?? "application/json";
  if (/charset/i.test(type.replace(UTF8_PARAMETER, ""))) throw new Refusal(415, "the request's charset is not UTF-8");
  const bytes = decodeBody(body, headers);
  if (FORM_TYPE.test(type) && holdsNoMessage(bytes)) return [];
  if (!JSON_TYPE.test(type)) throw new Refusal(415, "the request's Content-Type must be application/json");
  if (!isUtf8(bytes)) throw new Refusal(400, "the request's body is not UTF-8");

  const messages: Fields[] = [];
  const reader = new MessageReader(shape, (fields) => {
    if (messages.push(fields) > MAX_BATCH) throw new Refusal(413, `a batch may hold ${MAX_BATCH} messages at most`);
    if (fields.overflowed) throw new Refusal(400, "a message repeats a key too often to be recorded");
  });
  reader.readLines(bytes);
  if (reader.failed || reader.unfinished || bytes.length === 0)
    throw new Refusal(400, "the request's body is not JSON");
  return messages;
}

/** A body without its `Content-Encoding`. Throws a {@link Refusal} if it cannot be decoded. */
export function decodeBody(body: Buffer, headers: IncomingHttpHeaders): Buffer {
  const name = codingName(headers["content-encoding"]);
  if (name === undefined || body.length === 0) return body;
  const coding = CODINGS.get(name);
  if (!coding) throw new Refusal(415, "the request's Content-Encoding must be gzip, deflate or br");
  try {
    const options = { maxOutputLength: MAX_BODY_BYTES, info: true } as const;
    const { buffer, engine } = coding.decode(body, options) as { buffer: Buffer; engine: Zlib };
    // Another decoder might go on to read what follows the compressed data.
    if (engine.bytesWritten === body.length) return buffer;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
  }
  throw new Refusal(400, "the request's body does not match its Content-Encoding");
}

/** OAuth posts forms. Some servers parse any body as JSON, and some frameworks make a message of a form's fields. */
function holdsNoMessage(form: Buffer): boolean {
  const text = form.toString("latin1");
  if (/[^ -~]|\{/.test(text.trimEnd())) return false;
  return !/(?:^|[&;[]|%5b)(?:method|params)(?![a-z_])/i.test(text.replace(/%[4-7][\da-f]/gi, decodeURIComponent));
}

function tooLarge(): Refusal {
  return new Refusal(413, `a request's body may hold ${MAX_BODY_BYTES / MIB} MiB at most`);
}
