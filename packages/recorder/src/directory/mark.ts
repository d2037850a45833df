import { readIfPresent, withFile, writeAll } from "./files.js";
import { fileName, sidePath } from "./layout.js";

const MARK = /^(\d{12})\.jsonl (\d{16}) ([0-9a-f]{64}|-{64})\n$/;
const NO_HASH = "-".repeat(64);

/**
 * Where the synced records ended when a writer last looked. It saves a writer from listing the directory, shows it
 * that records have vanished, and tells a reader that cannot get the lock how far it is safe to read.
 *
 * The mark is written after the records are synced, and is itself synced only when a file is finished. So after a
 * power cut it may be behind the records, but it is never ahead of them.
 */
export interface Mark {
  file: number;
  length: number;
  hash: string | null;
}

/** Reads the mark. Returns undefined if it is missing or garbled. */
export async function readMark(directory: string): Promise<Mark | undefined> {
  const text = (await readIfPresent(sidePath(directory, "synced")))?.toString();
  const [, file, length, hash] = MARK.exec(text ?? "") ?? [];
  if (hash === undefined) return undefined;
  return { file: Number(file), length: Number(length), hash: hash === NO_HASH ? null : hash };
}

/** Overwrites the mark in place. Its width is fixed, so the file is never seen empty. */
export async function writeMark(directory: string, { file, length, hash }: Mark): Promise<void> {
  const bytes = Buffer.from(`${fileName(file)} ${String(length).padStart(16, "0")} ${hash ?? NO_HASH}\n`);
  await withFile(sidePath(directory, "synced"), "change or create", (handle) => writeAll(handle, bytes, 0));
}

/** Makes the mark durable. */
export async function syncMark(directory: string): Promise<void> {
  await withFile(sidePath(directory, "synced"), "change or create", (handle) => handle.datasync());
}

/** Whether two marks name the same place and record. */
export function sameMark(a: Mark | undefined, b: Mark | undefined): boolean {
  return a?.file === b?.file && a?.length === b?.length && a?.hash === b?.hash;
}
