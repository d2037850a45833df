// Writes and lists payload files, and counts the room that they take. The count is the length of one file, so that
// any number of processes can add to it without a lock, and none has to walk the directory.
import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  fsync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import {
  BLOCK_BYTES,
  DIGEST,
  ifPresent,
  listIfPresent,
  ownerPath,
  PARTS,
  PRIVATE_DIRECTORY,
  PRIVATE_FILE,
  SALT_BYTES,
  sha256,
} from "./layout.js";

/** How many files may be syncing in the background. Past that, a writer waits for its own. */
const MAX_SYNCING = 32;
let syncing = 0;

export interface PayloadFile {
  path: string;
  digest: string;
}

/** Whether a payload of this length fits under the directory's limit. */
export function hasRoom(directory: string, length: number, maxBytes: number): boolean {
  const used = statSync(join(directory, PARTS.usage), { throwIfNoEntry: false })?.size ?? 0;
  return (used + blocksOf(SALT_BYTES + length)) * BLOCK_BYTES <= maxBytes;
}

/** Keeps a payload under a fresh salt. A failure leaves no file behind. */
export function writePayload(directory: string, principalId: string, bytes: Uint8Array): PayloadFile {
  const content = Buffer.concat([randomBytes(SALT_BYTES), bytes]);
  const digest = sha256(content);
  const path = join(ownerPath(directory, principalId), digest);
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_DIRECTORY });
  const fd = openSync(path, "wx", PRIVATE_FILE);
  const waits = syncing >= MAX_SYNCING;
  try {
    writeFileSync(fd, content);
    if (waits) fsyncSync(fd);
    appendFileSync(join(directory, PARTS.usage), ".".repeat(blocksOf(content.length)), { mode: PRIVATE_FILE });
  } catch (error) {
    closeSync(fd);
    rmSync(path, { force: true });
    throw error;
  }
  if (waits) closeSync(fd);
  else closeOnceSynced(fd);
  return { path, digest };
}

/** The payload files in one owner's directory. */
export function payloadsIn(owner: string): PayloadFile[] {
  return listIfPresent(owner)
    .filter((name) => DIGEST.test(name))
    .map((digest) => ({ path: join(owner, digest), digest }));
}

export function allPayloads(directory: string): PayloadFile[] {
  const payloads = join(directory, PARTS.payloads);
  return listIfPresent(payloads).flatMap((owner) => (DIGEST.test(owner) ? payloadsIn(join(payloads, owner)) : []));
}

/** Sets the count to what the payloads take now. */
export function recountUsage(directory: string): void {
  let blocks = 0;
  for (const { path } of allPayloads(directory)) blocks += blocksOf(ifPresent(() => lstatSync(path).size) ?? 0);
  ifPresent(() => truncateSync(join(directory, PARTS.usage), blocks));
}

function blocksOf(length: number): number {
  return Math.ceil(length / BLOCK_BYTES);
}

function closeOnceSynced(fd: number): void {
  syncing++;
  // The record has been made by now, so a failure can only be found later, by a check of the evidence.
  fsync(fd, () => {
    syncing--;
    try {
      closeSync(fd);
    } catch {}
  });
}
