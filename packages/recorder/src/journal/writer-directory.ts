import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { parseObject } from "@audit-record/core/internal";
import { hasCode } from "../directory/files.js";
import { loadLock } from "../directory/lock.js";
import { FILES, parseSegmentName, parseWriterName } from "./format.js";
import { SegmentFile } from "./segment-file.js";

export const OWNER_ONLY = { directory: 0o700, file: 0o600 } as const;

/** What a writer says of itself in `writer.json`. Draining works without it. */
export interface WriterDescription {
  store: string | undefined;
  nullFields: string[];
}

/**
 * One writer's directory in a journal. A kernel lock shows who is in charge of it: the lock ends with its holder's
 * process, so a directory that can be locked has no living writer and no other drainer.
 */
export class WriterDirectory {
  readonly path: string;
  #lock: number | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** Makes the directory, and the journal above it if need be, and tries to lock it. */
  create(): boolean {
    // Where there are no locks this throws, before it has left a directory behind.
    loadLock();
    mkdirSync(this.path, { recursive: true, mode: OWNER_ONLY.directory });
    return this.tryLock();
  }

  /** Takes charge of the directory, unless someone else has, or has removed it. */
  tryLock(): boolean {
    const tryLock = loadLock();
    let fd: number | undefined;
    try {
      this.#checkOwner();
      fd = openSync(join(this.path, FILES.lock), constants.O_RDWR | constants.O_CREAT, OWNER_ONLY.file);
      // The previous holder may have deleted the file after it was opened here, and then its lock excludes nobody.
      if (tryLock(fd, { shared: false }) && fstatSync(fd).nlink > 0) this.#lock = fd;
    } catch (error) {
      if (!hasCode(error, "ENOENT")) throw error;
    } finally {
      if (fd !== undefined && fd !== this.#lock) closeSync(fd);
    }
    return this.#lock !== undefined;
  }

  /** The segments, oldest first. The file of losses counts as the last. */
  segments(): SegmentFile[] {
    return namesIn(this.path).flatMap((name) => {
      const parsed = parseSegmentName(name);
      return parsed ? [new SegmentFile(this.path, parsed.base, parsed.sealedAfter)] : [];
    });
  }

  describe(): WriterDescription {
    try {
      const parsed = parseObject(readFileSync(join(this.path, FILES.writer), "utf8"));
      const { store, null_fields: fields } = parsed.ok ? parsed.value : ({} as Record<string, unknown>);
      return { store: typeof store === "string" ? store : undefined, nullFields: Array.isArray(fields) ? fields : [] };
    } catch {
      return { store: undefined, nullFields: [] };
    }
  }

  /** Gives up the lock, and removes the directory if no segment is left in it. */
  release(): void {
    if (this.#lock === undefined) return;
    try {
      if (this.segments().length > 0) return;
      for (const name of [FILES.writer, FILES.lock]) rmSync(join(this.path, name), { force: true });
      rmdirSync(this.path);
    } catch {
      // The directory holds no events, and the next recorder tries to remove it again.
    } finally {
      closeSync(this.#lock);
      this.#lock = undefined;
    }
  }

  // Whoever can write to the directory could have any record sealed into the trail.
  #checkOwner(): void {
    const stats = lstatSync(this.path);
    if (!stats.isDirectory()) throw new Error(`${this.path} is not a directory`);
    if (process.geteuid === undefined) return;
    if (stats.uid !== process.geteuid()) throw new Error(`${this.path} belongs to another user, who must drain it`);
    if (stats.mode & 0o002) throw new Error(`${this.path} can be written by any user, so its events may be forged`);
  }
}

/** The writers in a journal, oldest first for each store. A journal that does not exist has none. */
export function listWriters(journal: string): { version: number; key: string; directory: WriterDirectory }[] {
  return namesIn(journal).flatMap((name) => {
    const parsed = parseWriterName(name);
    return parsed ? [{ ...parsed, directory: new WriterDirectory(join(journal, name)) }] : [];
  });
}

function namesIn(directory: string): string[] {
  try {
    return readdirSync(directory).sort();
  } catch (error) {
    if (hasCode(error, "ENOENT")) return [];
    throw error;
  }
}
