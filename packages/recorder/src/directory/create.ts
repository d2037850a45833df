import { chmod, mkdir, readdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { checkAppendable, createManifest } from "../manifest.js";
import { readIfPresent, syncDirectory, unlessForbidden, writeAtomically } from "./files.js";
import { DIRECTORY, fileNumber, MANIFEST, MODES, SIDE_DIRECTORY, sidePath } from "./layout.js";
import { type LockOptions, withLock } from "./lock.js";

const STICKY = 0o1000;

/** Makes the directory a store if it is not yet one, and refuses one that we must not append to. */
export async function ensureStore(
  directory: string,
  verifierRef: string | undefined,
  lock: LockOptions,
): Promise<void> {
  const path = join(directory, MANIFEST);
  const checkManifest = async (): Promise<boolean> => {
    const manifest = (await readIfPresent(path))?.toString();
    if (manifest !== undefined) checkAppendable(manifest, DIRECTORY, directory, verifierRef);
    return manifest !== undefined;
  };
  const exists = await checkManifest();
  if (!exists) await claimDirectory(directory);
  // A store may have been copied without its hidden side directory.
  await mkdir(join(directory, SIDE_DIRECTORY), { recursive: true, mode: MODES.directory });
  if (exists) return;
  await withLock(directory, lock, async () => {
    if (await checkManifest()) return;
    const manifest = Buffer.from(createManifest(DIRECTORY, verifierRef));
    await writeAtomically(path, sidePath(directory, "manifest.draft"), manifest);
  });
}

async function claimDirectory(directory: string): Promise<void> {
  const firstMade = await mkdir(directory, { recursive: true, mode: MODES.directory });
  const entries = await readdir(directory, { withFileTypes: true });
  const foreign = entries.find(
    (entry) =>
      !entry.isDirectory() &&
      !entry.name.startsWith(".") &&
      entry.name !== MANIFEST &&
      fileNumber(entry.name) === undefined,
  );
  if (foreign !== undefined) {
    const message = `Cannot make ${directory} a store: it holds ${quote(foreign.name)}, which would be read as part of the trail. Give a new or empty directory.`;
    throw new AuditRecordError("incompatible-store", message);
  }
  // A directory that has other uses keeps its permissions, and so does one that belongs to someone else.
  const { mode } = await stat(directory);
  if (entries.length === 0 && (mode & STICKY) === 0) await unlessForbidden(chmod(directory, mode & MODES.directory));
  // A new directory survives a power cut only once its parent is synced.
  for (let made = directory; made.length >= (firstMade ?? directory).length && made !== dirname(made); ) {
    made = dirname(made);
    await unlessForbidden(syncDirectory(made));
  }
}
