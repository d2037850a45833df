import type { FileHandle } from "node:fs/promises";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Batch, Damage } from "../store.js";
import { readRange, withFile } from "./files.js";
import { fileName, fileNumber } from "./layout.js";
import { findPrunedIds } from "./pruned.js";

const BLOCK_BYTES = 1024 * 1024;
// Blocks overlap by more than a hash and the longest id, so the start of each line is whole in one of them.
const OVERLAP_BYTES = 2048;
// A file of records, or a copy that logrotate made of one, such as `000000000001.jsonl.1`.
const FILE_OR_COPY = /^\d{12}\.jsonl/;
const LINE_START = /\n\{"event_hash":"([0-9a-f]{64})","event_id":"([^"]+)"/g;

/**
 * Confirms the records that an earlier attempt wrote, even one by a process that has died. Other writers may have
 * appended since, so it reads back from the end of the chain to the record on which that attempt was sealed. The
 * caller holds the lock, and has mended and synced the end.
 *
 * @param head - The hash of the chain's last record.
 * @returns The damage, if the record on which that attempt was sealed has vanished from the store.
 */
export async function confirmInDoubt(
  directory: string,
  batch: Batch,
  head: string | null,
): Promise<Damage | undefined> {
  const wanted = new Set(batch.inDoubt);
  const { inDoubtAfter } = batch;
  if (wanted.size === 0 || inDoubtAfter === undefined) return undefined;
  const found: string[] = [];
  let isAccountedFor = inDoubtAfter === null || inDoubtAfter === head;

  // Says whether the file holds the record on which the attempt was sealed.
  async function search(file: FileHandle): Promise<boolean> {
    for await (const block of blocksFromEnd(file)) {
      let reachedStart = false;
      // A record that links to the hash is enough, since `verify` then shows whether its parent is there.
      isAccountedFor ||= block.includes(`"${inDoubtAfter}"`);
      for (const [, hash, eventId = ""] of block.matchAll(LINE_START)) {
        if (wanted.delete(eventId)) found.push(eventId);
        reachedStart ||= hash === inDoubtAfter;
      }
      if (reachedStart || wanted.size === 0) return reachedStart;
      batch.reportProgress?.();
    }
    return false;
  }

  const names = (await readdir(directory)).filter((name) => FILE_OR_COPY.test(name));
  // The copies of one file are in no known order, so all of them are searched.
  let firstFile = "";
  for (const name of names.sort().reverse()) {
    if (wanted.size === 0 || name < firstFile) break;
    const reachedStart = await withFile(join(directory, name), "read", search).catch((error) => {
      // A copy is not the store's own file, and must not stop the store if it cannot be read.
      if (fileNumber(name) !== undefined) throw error;
    });
    if (reachedStart) firstFile = name.slice(0, name.indexOf("."));
  }
  // If the search never met the record on which the attempt was sealed, what followed that may have been pruned too.
  const pruned = firstFile === "" ? await findPrunedIds(directory, wanted, () => batch.reportProgress?.()) : undefined;
  batch.confirm([...found, ...(pruned ?? [])]);
  const mayBeArchived = head !== null && (pruned !== undefined || !names.includes(fileName(1)));
  if (isAccountedFor || found.length > 0 || mayBeArchived) return undefined;
  const message = `Records have vanished from ${directory}: it once ended in the record ${inDoubtAfter}, and no longer holds it. It was removed, or restored from a backup.`;
  return { cause: "vanished-records", message };
}

async function* blocksFromEnd(file: FileHandle): AsyncGenerator<string> {
  for (let end = (await file.stat()).size; end > 0; end -= BLOCK_BYTES) {
    const start = Math.max(0, end - BLOCK_BYTES);
    const text = (await readRange(file, start, end - start + OVERLAP_BYTES)).toString("latin1");
    yield start === 0 ? `\n${text}` : text;
  }
}
