import { constants, type FileHandle, open, rename, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { MODES, SIDE_DIRECTORY } from "./layout.js";

const { O_APPEND, O_CREAT, O_NONBLOCK, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = constants;
const FLAGS = {
  read: O_RDONLY,
  change: O_RDWR,
  "change or create": O_RDWR | O_CREAT,
  replace: O_WRONLY | O_CREAT | O_TRUNC,
  append: O_WRONLY | O_CREAT | O_APPEND,
};

/** Runs an operation on a file, and closes the file whatever happens. */
export async function withFile<T>(
  path: string,
  access: keyof typeof FLAGS,
  use: (file: FileHandle) => Promise<T>,
): Promise<T> {
  // Without O_NONBLOCK, opening a FIFO would block a thread for ever, and the process could not even exit.
  const flags = FLAGS[access] | O_NONBLOCK;
  const opening = open(path, flags & ~O_CREAT);
  const existing = await (flags & O_CREAT ? ifPresent(opening) : opening);
  const mode = existing ? undefined : await modeOfNewFile(path);
  const file = existing ?? (await open(path, flags, mode));
  try {
    // The umask may have taken the group's permission away.
    if (mode !== undefined && mode !== MODES.file) await file.chmod(mode);
    return await use(file);
  } finally {
    await file.close();
  }
}

// A store is group-readable if its side directory is. The store's own directory may have had any mode beforehand.
async function modeOfNewFile(path: string): Promise<number> {
  const parent = dirname(path);
  const side = await ifPresent(stat(basename(parent) === SIDE_DIRECTORY ? parent : join(parent, SIDE_DIRECTORY)));
  return MODES.file | ((side?.mode ?? 0) & MODES.groupRead);
}

/** A small file's bytes, or undefined if there is no such file. */
export function readIfPresent(path: string): Promise<Buffer | undefined> {
  return ifPresent(withFile(path, "read", (file) => file.readFile()));
}

/** Puts a whole file in place, or none. The draft must be on the same file system. */
export async function writeAtomically(path: string, draft: string, bytes: Uint8Array): Promise<void> {
  await withFile(draft, "replace", async (file) => {
    await writeAll(file, bytes);
    await file.sync();
  });
  await rename(draft, path);
  await syncDirectory(dirname(path));
}

/** The result, or undefined if there is no such file. */
export async function ifPresent<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

/** Ignores the failure of an operation on a file that belongs to someone else. */
export async function unlessForbidden(operation: Promise<unknown>): Promise<void> {
  try {
    await operation;
  } catch (error) {
    if (!hasCode(error, "EPERM", "EACCES")) throw error;
  }
}

/** Whether an error has one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}

/** Writes all the bytes, in as many calls as it takes. With no position, at the end of a file opened for appending. */
export async function writeAll(file: FileHandle, bytes: Uint8Array, position?: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    const { bytesWritten } = await file.write(
      bytes,
      done,
      bytes.length - done,
      position === undefined ? null : position + done,
    );
    if (bytesWritten === 0) throw new Error("the file system took no bytes");
    done += bytesWritten;
  }
}

/** Reads a range, or as much of it as the file holds. */
export async function readRange(file: FileHandle, start: number, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(length);
  let done = 0;
  while (done < length) {
    const { bytesRead } = await file.read(bytes, done, length - done, start + done);
    if (bytesRead === 0) break;
    done += bytesRead;
  }
  return bytes.subarray(0, done);
}

/** Makes the names in a directory durable. Windows has no such call, and some file systems refuse it. */
export async function syncDirectory(path: string): Promise<void> {
  if (process.platform === "win32") return;
  try {
    await withFile(path, "read", (directory) => directory.sync());
  } catch (error) {
    if (!hasCode(error, "EINVAL", "ENOTSUP")) throw error;
  }
}
