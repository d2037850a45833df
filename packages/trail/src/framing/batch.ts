import type { Finding } from "@audit-record/core";
import { finding } from "@audit-record/core/internal";

/** What a frame marks: a record's text, a record that cannot be read, or a fault of the file around its records. */
export const FRAME = {
  text: 0,
  torn: 1,
  tooLong: 2,
  unclosedArray: 3,
  noComma: 4,
  noElement: 5,
  afterArray: 6,
  nulBytes: 7,
} as const;
export type FrameKind = (typeof FRAME)[keyof typeof FRAME];

/** How many numbers a frame takes: its kind, start, end and line. */
export const FRAME_SIZE = 4;

/** Consecutive records of one file, as bytes. The bytes are valid only until the next batch is asked for. */
export interface Batch {
  bytes: Uint8Array;
  frames: Float64Array;
}

/** The finding for a frame that is not `text`, and whether the frame stands for a record. */
export function faultOf(kind: Exclude<FrameKind, typeof FRAME.text>): { fault: Finding; isRecord: boolean } {
  const [code, message] = FAULTS[kind];
  return { fault: finding(code, message), isRecord: kind === FRAME.torn || kind === FRAME.tooLong };
}

const FAULTS = {
  [FRAME.torn]: [
    "torn-tail",
    "The file ends in the middle of this record: a write or a copy was interrupted, or the file was cut.",
  ],
  [FRAME.tooLong]: ["malformed", "This record is over the limit of 16 MiB, and was not read."],
  [FRAME.unclosedArray]: [
    "torn-tail",
    "The file ends before its array is closed, so records may be missing after this line.",
  ],
  [FRAME.noComma]: ["malformed", "This is not JSON: expected a comma or the end of the array."],
  [FRAME.noElement]: ["malformed", "This is not JSON: the array has a comma too many."],
  [FRAME.nulBytes]: [
    "malformed",
    "Here is a run of NUL bytes, such as a crash leaves in place of data, or logrotate's copytruncate before it. The records after it were checked.",
  ],
  [FRAME.afterArray]: [
    "malformed",
    "Something follows the end of the array. A file holds one array, or objects one after another.",
  ],
} as const;
