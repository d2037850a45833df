import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isBlank,
  LF,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
} from "./bytes.js";

/**
 * Finds where one record's text ends, across any number of blocks. It does not check syntax: it is exact on valid
 * JSON, and on damaged JSON it ends where the next record seems to begin, so that one fault costs one record.
 */
export class RecordScanner {
  /** Line feeds passed since `begin`. */
  lineFeeds = 0;
  /** `open` until the outermost object closes; `damaged` once the text cannot be an object. */
  state: "open" | "string" | "escape" | "closed" | "damaged" = "open";
  private inArray = false;
  private depth = 0;
  private arrays = 0;
  /** The last byte outside a string that was not blank. */
  private last = 0;
  /** How many blanks the current line has had so far, or -1 once it has had anything else. */
  private indent = -1;

  begin(firstByte: number, inArray: boolean): void {
    this.state = inArray || firstByte === OPEN_BRACE ? "open" : "damaged";
    this.inArray = inArray;
    this.lineFeeds = this.depth = this.arrays = this.last = 0;
    this.indent = -1;
  }

  /** The index after the record's text, or -1 if it goes on past `end`. */
  scan(bytes: Uint8Array, from: number, end: number): number {
    for (let index = from; index < end; index++) {
      if (this.state === "string") {
        index = skipText(bytes, index, end);
        if (index === end) break;
      }
      const byte = bytes[index] as number;
      if (byte === LF) {
        if (this.state === "closed") return index;
        if (this.state !== "open") this.state = "damaged";
        this.lineFeeds++;
        this.indent = 0;
      } else if (this.state === "string") this.state = byte === QUOTE ? "open" : "escape";
      else if (this.state === "escape") this.state = "string";
      else if (isBlank(byte)) {
        if (this.indent >= 0) this.indent++;
      } else if (this.belongsToNext(byte)) return index;
      else if (this.take(byte) && this.inArray) return index + 1;
    }
    return -1;
  }

  /** Whether a byte that is not blank begins the next record, or the punctuation before it. */
  private belongsToNext(byte: number): boolean {
    const { state, indent, last } = this;
    if (state === "closed") return byte === OPEN_BRACE;
    // The rest of a pretty-printed object is indented, down to its closing brace.
    if (state === "damaged") return byte === OPEN_BRACE ? indent >= 0 : indent === 0 && byte !== CLOSE_BRACE;
    if (this.depth === 0) return last !== 0 && (byte === COMMA || byte === CLOSE_BRACKET);
    if (byte !== OPEN_BRACE || indent < 0) return false;
    return last !== COLON && last !== OPEN_BRACKET && !(last === COMMA && this.arrays > 0);
  }

  /** Takes a byte that is not blank or in a string, and says whether it closed the record. */
  private take(byte: number): boolean {
    this.indent = -1;
    this.last = byte;
    if (this.state !== "open") this.state = "damaged";
    else if (byte === QUOTE) this.state = "string";
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      this.depth++;
      if (byte === OPEN_BRACKET) this.arrays++;
    } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      if (byte === CLOSE_BRACKET) this.arrays--;
      if (--this.depth <= 0) this.state = "closed";
    }
    return this.state === "closed";
  }
}

/** Skips the ordinary characters of a string. */
function skipText(bytes: Uint8Array, from: number, end: number): number {
  let index = from;
  while (index < end) {
    const byte = bytes[index];
    if (byte === QUOTE || byte === BACKSLASH || byte === LF) break;
    index++;
  }
  return index;
}
