// What pruning keeps in a store's side directory, for the writers and readers that work beside it.
//
// `pruned-ids-1-<count>` has a line for each removed record: the first 16 bytes of the SHA-256 of its event id, in
// base64url. A dead writer's journal may still hold such a record, and must not write it a second time.
//
// `pruning-1` exists while files are being removed. It names the first file that stays, and the hash to which that
// file's first record links once it has been cut.
import { hash } from "node:crypto";
import { closeSync, constants, createReadStream, openSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { AuditRecordError } from "@audit-record/core";
import { parseObject } from "@audit-record/core/internal";
import { ifPresent, readIfPresent } from "./files.js";
import { fileName, SIDE_DIRECTORY, sidePath } from "./layout.js";
import { loadLock } from "./lock.js";

export const PRUNED_IDS = "pruned-ids-1-";
export const PRUNING = "pruning-1";

const WAIT_MS = 60_000;
// Locks on Windows also block reading and writing, so there this one covers a byte far past the file's end.
const RANGE = process.platform === "win32" ? { offset: 2 ** 30, length: 1 } : {};

/** What is kept of a removed record's id. */
export function fingerprintOf(eventId: string): string {
  return hash("sha256", eventId, "buffer").toString("base64url", 0, 16);
}

/** Those of the ids whose records were pruned, or undefined if the store has never been pruned. */
export async function findPrunedIds(
  directory: string,
  eventIds: Iterable<string>,
  onProgress: () => void,
): Promise<string[] | undefined> {
  const names = (await readdir(join(directory, SIDE_DIRECTORY))).filter((name) => name.startsWith(PRUNED_IDS));
  if (names.length === 0) return undefined;
  const wanted = new Map([...eventIds].map((id) => [fingerprintOf(id), id]));
  const found: string[] = [];
  for (const name of wanted.size > 0 ? names : []) {
    for await (const line of linesOf(sidePath(directory, name))) {
      const id = wanted.get(line);
      if (id !== undefined) found.push(id);
    }
    onProgress();
  }
  return found;
}

/** The number of the first file that counts. It is 0 unless a pruning has made its cut and not removed the files before. */
export async function firstKeptFile(directory: string): Promise<number> {
  const text = await readIfPresent(sidePath(directory, PRUNING)).catch(() => undefined);
  const [, number, last] = /^(\d{12})\.jsonl ([0-9a-f]{64})\n$/.exec(text?.toString() ?? "") ?? [];
  if (last === undefined) return 0;
  const first = parseObject((await ifPresent(firstLine(join(directory, fileName(Number(number)))))) ?? "");
  return first.ok && first.value.previous_hash === last ? Number(number) : 0;
}

/**
 * Keeps readers and the removal of files apart, until the returned function is called. Readers share this lock for as
 * long as they read, and writers ignore it. It is on the mark, the one file that every store has and nothing else locks.
 *
 * @throws `store-busy`.
 */
export async function holdFiles(directory: string, role: "reader" | "pruner"): Promise<() => void> {
  const shared = role === "reader";
  let fd: number | undefined;
  const release = (): void => {
    if (fd !== undefined) closeSync(fd);
    fd = undefined;
  };
  try {
    const tryLock = loadLock();
    fd = openSync(
      sidePath(directory, "synced"),
      (shared ? constants.O_RDONLY : constants.O_RDWR) | constants.O_NONBLOCK,
    );
    for (const start = performance.now(); performance.now() - start < WAIT_MS; await sleep(5)) {
      if (tryLock(fd, { shared, ...RANGE })) return release;
    }
  } catch (error) {
    release();
    // A copy of a store, or one on a platform with no locks, is still readable.
    if (shared) return release;
    throw error;
  }
  release();
  const holder = shared
    ? "A pruning has been removing files from"
    : "Nothing was removed, because a reader has been using";
  throw new AuditRecordError("store-busy", `${holder} ${directory} for over ${WAIT_MS / 1000} seconds. Try again.`);
}

/** A file's lines, without their endings. */
export async function* linesOf(path: string): AsyncGenerator<string> {
  const input = createReadStream(path);
  try {
    yield* createInterface({ input, crlfDelay: Infinity });
  } finally {
    input.destroy();
  }
}

async function firstLine(path: string): Promise<string | undefined> {
  for await (const line of linesOf(path)) return line;
  return undefined;
}
