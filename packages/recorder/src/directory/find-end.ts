import { isUtf8 } from "node:buffer";
import type { Stats } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { parseObject } from "@audit-record/core/internal";
import { inspectLastRecord, type LastRecord } from "../last-record.js";
import { ifPresent, withFile } from "./files.js";
import { type Line, lastLines } from "./last-lines.js";
import { fileName, fileNumber, isFinished } from "./layout.js";
import type { Mark } from "./mark.js";

/** The end of a store's chain, as it was found. */
export interface End {
  /** The number of the last file, which need not exist yet. */
  file: number;
  exists: boolean;
  length: number;
  /** The last file is read-only, so the next record begins a new one. */
  finished: boolean;
  /** The `event_hash` of the last record that is still in the directory, and the number of its file or 0. */
  hash: string | null;
  fileOfLastRecord: number;
  occurredAt: string | undefined;
  /** What follows the last newline, if anything does: a whole record, or a fragment of one. */
  unended?: Line & { path: string; isWhole: boolean };
  /** The file whose last whole line is no intact record. */
  damagedIn?: string;
}

/** Finds the last record, by reading only the end of the last file that has one. It changes nothing. */
export async function findEnd(directory: string, mark: Mark | undefined): Promise<End> {
  const { file, stats } = await findLastFile(directory, mark);
  const end: End = {
    file,
    exists: stats !== undefined,
    length: stats?.size ?? 0,
    finished: stats !== undefined && isFinished(stats),
    hash: null,
    fileOfLastRecord: 0,
    occurredAt: undefined,
  };
  const last = await findLastRecord(join(directory, fileName(file)), end.length, end);
  if (last) return { ...end, hash: last.hash, fileOfLastRecord: file, occurredAt: last.occurredAt };
  for (const earlier of (await listFiles(directory)).filter((number) => number < file)) {
    const path = join(directory, fileName(earlier));
    const record = await findLastRecord(path, (await ifPresent(stat(path)))?.size ?? 0, end);
    if (record) return { ...end, hash: record.hash, fileOfLastRecord: earlier, occurredAt: record.occurredAt };
  }
  return end;
}

async function findLastFile(directory: string, mark: Mark | undefined): Promise<{ file: number; stats?: Stats }> {
  const statsOf = (file: number): Promise<Stats | undefined> => ifPresent(stat(join(directory, fileName(file))));
  if (mark !== undefined) {
    const [stats, next] = await Promise.all([statsOf(mark.file), statsOf(mark.file + 1)]);
    if (stats && !isFinished(stats) && next === undefined) return { file: mark.file, stats };
  }
  const [file = 0] = await listFiles(directory);
  // A number is never used twice, even if its file has been archived.
  if (mark !== undefined && mark.file > file) return { file: mark.length === 0 ? mark.file : mark.file + 1 };
  return file === 0 ? { file: 1 } : { file, stats: await stat(join(directory, fileName(file))) };
}

// Any fragment or damaged line that follows the last record is noted in `end`.
async function findLastRecord(path: string, size: number, end: End): Promise<LastRecord | undefined> {
  if (size === 0) return undefined;
  return withFile(path, "read", async (file) => {
    for await (const line of lastLines(file, size, path)) {
      if (line.bytes.length === 0) continue;
      const text = line.bytes.toString();
      const isBlank = /^[ \t\r]*$/.test(text);
      if (line.start + line.bytes.length === size && !end.unended && !end.damagedIn) {
        end.unended = { ...line, path, isWhole: isBlank || parseObject(text).ok };
        if (!end.unended.isWhole) continue;
      }
      if (isBlank) continue;
      const record = inspectLastRecord(text);
      if (!record?.intact || !isUtf8(line.bytes)) end.damagedIn ??= path;
      if (record !== undefined) return record;
    }
    return undefined;
  });
}

// The numbers of the files of records, newest first.
async function listFiles(directory: string): Promise<number[]> {
  return (await readdir(directory)).flatMap((name) => fileNumber(name) ?? []).sort((a, b) => b - a);
}
