import type { FileHandle } from "node:fs/promises";
import { join } from "node:path";
import type { Damage } from "../store.js";
import { ifPresent, readRange, withFile } from "./files.js";
import type { End } from "./find-end.js";
import { lastLines } from "./last-lines.js";
import { fileName } from "./layout.js";
import type { Mark } from "./mark.js";

const SEARCH_BYTES = 1024 * 1024;
// A line that reaches this far, eight digits into its hash, can be told from the start of any other record.
const RECOGNISABLE_BYTES = '{"event_hash":"'.length + 8;

/** The chain's true last record, which is not in the directory. The next record must link to it all the same. */
export interface MissingEnd extends Mark {
  /** Undefined if the record's file was archived, which is no loss. */
  damage: Damage | undefined;
}

/**
 * Compares the end that was found with the two places where the chain is known to have reached: the mark on disk, and
 * the end that this writer last saw. Returns the further of those whose record is no longer there.
 *
 * Both places were synced before they were noted, so a crash or a power cut cannot have taken them back.
 */
export async function findMissingEnd(
  directory: string,
  end: End,
  { mark, lastSeen }: { mark: Mark | undefined; lastSeen: Mark | undefined },
): Promise<MissingEnd | undefined> {
  let furthest: Mark | undefined;
  let hasVanished = false;
  for (const known of [mark, lastSeen]) {
    if (known === undefined) continue;
    const fate = await fateOf(directory, end, known, known === lastSeen);
    if (fate === "present") continue;
    hasVanished ||= fate === "vanished";
    if (furthest === undefined || (known.file - furthest.file || known.length - furthest.length) > 0) furthest = known;
  }
  if (furthest === undefined) return undefined;
  if (!hasVanished) return { ...furthest, damage: undefined };
  const message = `Records have vanished from ${join(directory, fileName(furthest.file))}: it was emptied, cut, rotated or removed. The chain goes on from its last known record, ${furthest.hash}, and verifies only together with the missing ones.`;
  return { ...furthest, damage: { cause: "vanished-records", message, since: end.occurredAt } };
}

async function fateOf(
  directory: string,
  end: End,
  known: Mark,
  wasSeenByThisWriter: boolean,
): Promise<"present" | "archived" | "vanished"> {
  // If a later file has records, the chain has gone on since, and their writer has dealt with any loss.
  if (known.hash === null || known.hash === end.hash || end.fileOfLastRecord > known.file) return "present";
  // A place at the start of a file names the last record of a finished file.
  if (known.length === 0 && end.file >= known.file) return end.fileOfLastRecord === known.file ? "present" : "archived";

  const path = join(directory, fileName(known.file));
  const isThere = await ifPresent(withFile(path, "read", (file) => holdsRecord(file, path, known)));
  if (isThere === undefined) {
    const wasFinished = end.exists && end.file > known.file;
    const allWereArchived = end.fileOfLastRecord === 0 && !wasSeenByThisWriter;
    return wasFinished || allWereArchived ? "archived" : "vanished";
  }
  // If only the end of the last line is missing, it is mended and reported as a torn tail.
  return isThere || (!wasSeenByThisWriter && isStartOf(known, end.unended?.bytes)) ? "present" : "vanished";
}

async function holdsRecord(file: FileHandle, path: string, known: Mark): Promise<boolean> {
  const { size } = await file.stat();
  if (size >= known.length) {
    for await (const { bytes } of lastLines(file, known.length, path)) {
      if (bytes.length === 0) continue;
      // Only the start of the hash is compared, because a failed write of the mark may have left the old hash's end.
      if (isStartOf(known, bytes)) return true;
      break;
    }
  }
  // An edit or a change of line endings may have moved the record, so the whole file is searched.
  const wanted = startOfRecord(known);
  for (let start = 0; start < size; start += SEARCH_BYTES) {
    if ((await readRange(file, start, SEARCH_BYTES + wanted.length)).includes(wanted)) return true;
  }
  return false;
}

function isStartOf(known: Mark, line: Buffer | undefined): boolean {
  return line?.toString("latin1", 0, RECOGNISABLE_BYTES) === startOfRecord(known).slice(0, RECOGNISABLE_BYTES);
}

function startOfRecord({ hash }: Mark): string {
  return `{"event_hash":"${hash}"`;
}
