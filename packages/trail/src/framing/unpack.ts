import { isUtf8 } from "node:buffer";
import type { Finding } from "@audit-record/core";
import { finding } from "@audit-record/core/internal";
import { type Batch, FRAME, FRAME_SIZE, type FrameKind, faultOf } from "./batch.js";
import { LF, OPEN_BRACE } from "./bytes.js";
import { Framer } from "./framer.js";

/** Takes a batch's records in order. */
export interface Receiver<Result> {
  /** Reads a record's text, without keeping it yet: a line that proves to hold several is read again in pieces. */
  read(text: string): Result;
  isMalformed(result: Result): boolean;
  keep(result: Result, line: number, text: string): void;
  fault(found: Finding, line: number, isRecord: boolean): void;
}

const OBJECTS_MEET = /\}[ \t\r]*\{/;

/** Turns a batch's frames into texts and faults. */
export function unpack<Result>({ bytes, frames }: Batch, receiver: Receiver<Result>, linesTrusted = true): void {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < frames.length; at += FRAME_SIZE) {
    const kind = frames[at] as FrameKind;
    const start = frames[at + 1] as number;
    const end = frames[at + 2] as number;
    const line = frames[at + 3] as number;
    if (kind === FRAME.torn && unpackCutLine(buffer.subarray(start, end), line, receiver)) continue;
    if (kind !== FRAME.text) {
      const { fault, isRecord } = faultOf(kind);
      receiver.fault(fault, line, isRecord);
      continue;
    }
    const text = buffer.toString("utf8", start, end);
    // Decoding turns every invalid byte into U+FFFD, which is also a valid character.
    if (text.includes("\ufffd") && !isUtf8(buffer.subarray(start, end))) {
      const message = "This record is not valid UTF-8. If it was saved in another encoding, export it again as UTF-8.";
      receiver.fault(finding("malformed", message), line, true);
      continue;
    }
    const result = receiver.read(text);
    if (!receiver.isMalformed(result)) receiver.keep(result, line, text);
    else if (linesTrusted && mayHoldSeveral(text)) {
      for (const pieces of splitLine(buffer.subarray(start, end), line)) unpack(pieces, receiver, false);
    } else if (!unpackCutLine(buffer.subarray(start, end), line, receiver)) receiver.keep(result, line, text);
  }
}

/** A line that is cut where a value is due takes the next line for that value. If that is a record, this parts them. */
function unpackCutLine<Result>(bytes: Buffer, line: number, receiver: Receiver<Result>): boolean {
  const lineFeed = bytes.indexOf(LF);
  if (lineFeed === -1 || bytes[lineFeed + 1] !== OPEN_BRACE || !isUtf8(bytes)) return false;
  const next = bytes.toString("utf8", lineFeed + 1);
  if (!next.includes('"event_hash"')) return false;
  const result = receiver.read(next);
  if (receiver.isMalformed(result)) return false;
  const cut = bytes.toString("utf8", 0, lineFeed).trimEnd();
  receiver.keep(receiver.read(cut), line, cut);
  receiver.keep(result, line + 1, next);
  return true;
}

function mayHoldSeveral(text: string): boolean {
  return text.startsWith("{") && !text.includes("\n") && OBJECTS_MEET.test(text);
}

function* splitLine(bytes: Uint8Array, line: number): Generator<Batch> {
  const framer = new Framer(bytes.length + 2, false, line);
  yield* framer.push(Buffer.concat([bytes, Buffer.from("\n")]));
  yield* framer.end();
}
