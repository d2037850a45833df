import type { FileHandle } from "node:fs/promises";
import { AuditRecordError } from "@audit-record/core";
import { MAX_RECORD_BYTES } from "@audit-record/core/internal";
import { readRange } from "./files.js";
import { NEWLINE } from "./layout.js";

const FIRST_READ = 8192;

/** A line without its newline, and its offset in the file. */
export interface Line {
  start: number;
  bytes: Buffer;
}

/**
 * A file's lines from the last to the first. The first given is what follows the last newline, so it is empty in a
 * healthy file. The file is read only as far back as the caller iterates.
 *
 * @throws `store-damaged` if the caller goes back further than two records of the largest size.
 */
export async function* lastLines(file: FileHandle, size: number, path: string): AsyncGenerator<Line> {
  let unread = size;
  let held: Buffer = Buffer.alloc(0);
  for (let length = FIRST_READ; ; length *= 2) {
    for (let end = held.lastIndexOf(NEWLINE); end >= 0; end = held.lastIndexOf(NEWLINE)) {
      yield { start: unread + end + 1, bytes: held.subarray(end + 1) };
      held = held.subarray(0, end);
    }
    if (unread === 0) return yield { start: 0, bytes: held };
    if (size - unread > 2 * MAX_RECORD_BYTES) {
      const message = `The last 32 MiB of ${path} hold no record to go on from. Keep the directory as evidence, and record into a new one.`;
      throw new AuditRecordError("store-damaged", message);
    }
    const start = Math.max(0, unread - length);
    held = Buffer.concat([await readRange(file, start, unread - start), held]);
    unread = start;
  }
}
