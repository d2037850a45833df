import { existsSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { decodeSegment, type SegmentContents, sealedName } from "./format.js";

// A writer's largest segment is under half of this.
const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** A segment's file. Its name is all the bookkeeping there is, so each step from new to sealed to gone is atomic. */
export class SegmentFile {
  readonly #directory: string;
  readonly #name: string;
  /** The hash on which the segment was first sealed, or undefined if no store has seen it. */
  sealedAfter: string | null | undefined;

  constructor(directory: string, name: string, sealedAfter?: string | null) {
    this.#directory = directory;
    this.#name = name;
    this.sealedAfter = sealedAfter;
  }

  get path(): string {
    const name = this.sealedAfter === undefined ? this.#name : sealedName(this.#name, this.sealedAfter);
    return join(this.#directory, name);
  }

  /** Names the segment among all segments, whether or not it has been sealed. */
  get id(): string {
    return `${basename(this.#directory)}/${this.#name}`;
  }

  /** When the segment's writer began its journal. The UUID in the directory's name holds that time. */
  get writerStartedAt(): string {
    const uuid = basename(this.#directory).slice(-36);
    return new Date(Number.parseInt(uuid.replace("-", "").slice(0, 12), 16)).toISOString();
  }

  read(): SegmentContents & { modifiedAt: string } {
    const stats = statSync(this.path);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error(`${this.path} is not a file of at most 64 MiB`);
    return { ...decodeSegment(readFileSync(this.path, "utf8")), modifiedAt: stats.mtime.toISOString() };
  }

  /** Notes that the store may hold these entries from now on, so that a later drainer asks before it writes them. */
  markSealed(previousHash: string | null): void {
    if (this.sealedAfter !== undefined) return;
    renameSync(this.path, join(this.#directory, sealedName(this.#name, previousHash)));
    this.sealedAfter = previousHash;
  }

  /** Puts the entries in doubt if the file is gone. A drainer takes a living writer's files if its lock is deleted. */
  doubtIfMissing(): void {
    if (!existsSync(this.path)) this.sealedAfter ??= null;
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}
