import { addValue, CONTAINER, type Fields, findMember, findMemberByBytes, type Shape } from "./fields.js";
import { StreamedPayload } from "./payload.js";
import { findStringEnd, findWordEnd, indexOrEnd, QUOTE, TokenText } from "./tokens.js";

const [TAB, LF, CR, SPACE, COMMA, COLON] = [0x09, 0x0a, 0x0d, 0x20, 0x2c, 0x3a];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
/** The bytes at which no payload begins: white space, the end of a container, and the first letter of `null`. */
const NO_PAYLOAD = [SPACE, TAB, CLOSE_ARRAY, CLOSE_OBJECT, 0x6e];

type State = "before-value" | "after-value" | "in-string" | "in-word" | "failed";

/**
 * Reads JSON as it streams by, keeping only the fields of a shape, in constant memory at any size or depth.
 * It accepts more than JSON does, because missing a message that some server would run is worse than recording one
 * that no server would.
 */
export class MessageReader {
  readonly #shape: Shape;
  readonly #onMessage: (fields: Fields, offset: number) => void;
  readonly #text = new TokenText();
  #state: State = "before-value";
  /** The shapes of the objects that are open, from the message inwards. Skipped objects are not listed. */
  readonly #objects: Shape[] = [];
  /** How many arrays are open around the message. */
  #batchDepth = 0;
  /** How many objects and arrays are open inside a value that is being skipped. */
  #skipDepth = 0;
  #atKey = false;
  /** The shape of the next value, or undefined if that value is to be skipped. */
  #member: Shape | undefined;
  /** Whether the last chunk ended in the backslash of an escape. */
  #escaped = false;
  #fields: Fields = {};
  #messageOffset = 0;
  /** The payload that is being read, and how many objects are open around it. */
  #capture: { payload: StreamedPayload; depth: number } | undefined;

  /** `onMessage` gets each message as it closes, with the offset in the stream at which it began. */
  constructor(shape: Shape, onMessage: (fields: Fields, offset: number) => void) {
    this.#shape = shape;
    this.#onMessage = onMessage;
  }

  /** Whether the reader has met text that is not JSON-RPC. It then reads no further. */
  get failed(): boolean {
    return this.#state === "failed";
  }

  /** Whether the reader is inside a message or a batch. */
  get unfinished(): boolean {
    return !this.failed && (this.#objects.length > 0 || this.#batchDepth > 0);
  }

  /** Reads bytes that hold no CR or LF. `offset` is where `bytes` begins in the stream. */
  read(bytes: Buffer, start: number, end: number, offset: number): void {
    let at = start;
    let payloadStart = start;
    while (at < end && this.#state !== "failed") {
      if (this.#member?.payloadLimit && this.#beginPayload(this.#member.payloadLimit, bytes[at] as number)) {
        payloadStart = at;
      }
      if (this.#state === "in-string") at = this.#readString(bytes, at, end);
      else if (this.#state === "in-word") at = this.#readWord(bytes, at, end);
      else at = this.#readPunctuation(bytes, at, offset);
      if (this.#capture) this.#takeEndedPayload()?.add(bytes, payloadStart, at);
    }
    this.#capture?.payload.add(bytes, payloadStart, at);
  }

  /** Reads bytes in which a CR or LF is only white space, as in an HTTP body. */
  readLines(bytes: Buffer): void {
    let [lf, cr] = [-1, -1];
    for (let start = 0; start < bytes.length; ) {
      if (lf < start) lf = indexOrEnd(bytes, LF, start);
      if (cr < start) cr = indexOrEnd(bytes, CR, start);
      const end = Math.min(lf, cr);
      this.read(bytes, start, end, 0);
      if (end < bytes.length) this.readBreak(bytes[end]);
      start = end + 1;
    }
  }

  /** Reads a CR or LF. */
  readBreak(byte: number = LF): void {
    if (this.#state === "in-string") this.#state = "failed";
    else if (this.#state === "in-word") this.#readWord(Buffer.of(SPACE), 0, 1);
    if (this.#capture && !this.#takeEndedPayload()) this.#capture.payload.add(Buffer.of(byte), 0, 1);
  }

  /** Starts to capture the next value if this byte is its first, and says whether it did. */
  #beginPayload(limit: number, byte: number): boolean {
    if (this.#state !== "before-value" || NO_PAYLOAD.includes(byte)) return false;
    const earlier = this.#fields.payload;
    const payload = earlier instanceof StreamedPayload ? earlier : new StreamedPayload(limit);
    payload.beginValue();
    this.#fields.payload = payload;
    this.#capture = { payload, depth: this.#objects.length };
    return true;
  }

  /** Stops capturing if the payload's value has just ended, and then gives the payload. */
  #takeEndedPayload(): StreamedPayload | undefined {
    const capture = this.#capture;
    if (this.#state !== "after-value" || this.#skipDepth > 0 || this.#objects.length !== capture?.depth)
      return undefined;
    this.#capture = undefined;
    return capture.payload;
  }

  #readPunctuation(bytes: Buffer, at: number, offset: number): number {
    const byte = bytes[at] as number;
    if (byte === SPACE || byte === TAB) return at + 1;
    if (!this.unfinished && byte !== OPEN_OBJECT && byte !== OPEN_ARRAY) {
      if (!BYTE_ORDER_MARK.includes(byte)) this.#state = "failed";
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) this.#close(byte);
    else if (this.#state === "after-value") this.#separate(byte);
    else if (byte === QUOTE) this.#state = "in-string";
    else if (this.#atKey) this.#state = "failed";
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.#open(byte, offset + at);
    else {
      this.#state = findWordEnd(bytes, at, at + 1) > at ? "in-word" : "failed";
      return at;
    }
    return at + 1;
  }

  #open(byte: number, offset: number): void {
    const member = this.#member;
    this.#member = undefined;
    if (this.#objects.length > 0) {
      if (member?.field) addValue(this.#fields, member.field, CONTAINER);
      if (byte === OPEN_OBJECT && member?.members) this.#enter(member);
      else this.#skipDepth++;
    } else if (byte === OPEN_ARRAY) this.#batchDepth++;
    else {
      this.#fields = {};
      this.#messageOffset = offset;
      this.#enter(this.#shape);
    }
  }

  #enter(shape: Shape): void {
    this.#objects.push(shape);
    this.#atKey = true;
  }

  #close(byte: number): void {
    this.#atKey = false;
    this.#member = undefined;
    if (this.#skipDepth > 0) this.#skipDepth--;
    else if (byte !== (this.#objects.length > 0 ? CLOSE_OBJECT : CLOSE_ARRAY)) {
      this.#state = "failed";
      return;
    } else if (!this.#objects.pop()) this.#batchDepth--;
    else if (this.#objects.length === 0) this.#onMessage(this.#fields, this.#messageOffset);
    this.#state = this.unfinished ? "after-value" : "before-value";
  }

  #separate(byte: number): void {
    // The reader does not remember whether a skipped container is an object or an array, so it accepts both separators.
    const skipping = this.#skipDepth > 0;
    const legal = skipping ? byte === COMMA || byte === COLON : byte === (this.#atKey ? COLON : COMMA);
    this.#state = legal ? "before-value" : "failed";
    this.#atKey = byte === COMMA && !skipping && this.#objects.length > 0;
  }

  #readString(bytes: Buffer, start: number, end: number): number {
    const stop = findStringEnd(bytes, this.#escaped ? start + 1 : start, end);
    this.#escaped = stop > end;
    const field = this.#member?.field;
    if (stop >= end) {
      if (this.#atKey || field) this.#text.add(bytes, start, end);
      return end;
    }
    if (field) addValue(this.#fields, field, this.#text.takeString(bytes, start, stop));
    this.#member = this.#atKey ? this.#finishKey(bytes, start, stop) : undefined;
    this.#state = "after-value";
    return stop + 1;
  }

  #finishKey(bytes: Buffer, start: number, end: number): Shape | undefined {
    const shape = this.#objects.at(-1) as Shape;
    const exact = this.#text.isEmpty ? findMemberByBytes(shape, bytes, start, end) : undefined;
    return exact ?? findMember(shape, this.#text.takeString(bytes, start, end));
  }

  #readWord(bytes: Buffer, start: number, end: number): number {
    const stop = findWordEnd(bytes, start, end);
    const field = this.#member?.field;
    if (stop === end) {
      if (field) this.#text.add(bytes, start, end);
      return end;
    }
    if (field) addValue(this.#fields, field, this.#text.takeWord(bytes, start, stop));
    this.#member = undefined;
    this.#state = "after-value";
    return stop;
  }
}
