import { closeSync, existsSync, ftruncateSync, openSync, renameSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import { setExitHandler } from "../at-exit.js";
import type { Entry } from "../entry.js";
import { stamp } from "../ids.js";
import { describeThrown, type Report } from "../report.js";
import { encodeEntry, FILES, JOURNAL_FORMAT, segmentName, storeKey, writerName } from "./format.js";
import { SegmentFile } from "./segment-file.js";
import type { JournalSettings } from "./settings.js";
import { OWNER_ONLY, WriterDirectory } from "./writer-directory.js";

// The file of losses is made at this size and then overwritten, which works even on a full disk.
const LOSSES_BYTES = 4096;
const RETRY_MS = 1000;

/** Writes one recorder's entries to the journal. No method throws: a fault is reported, and the caller goes on. */
export class JournalWriter {
  readonly #settings: JournalSettings;
  readonly #report: Report;
  readonly #nullFields: () => readonly string[];
  // There is more than one only if a directory was deleted under the writer.
  readonly #directories: WriterDirectory[] = [];
  #segmentCount = 0;
  #open: { file: SegmentFile; fd: number; bytes: number } | undefined;
  #losses: { fd: number; isBlank: boolean } | undefined;
  #failedAt: number | undefined;
  #isClosed = false;

  constructor(settings: JournalSettings, report: Report, nullFields: () => readonly string[]) {
    this.#settings = settings;
    this.#report = report;
    this.#nullFields = nullFields;
  }

  /** Whether a write is worth trying. After a failure, the disk is left alone for a second. */
  get isUsable(): boolean {
    return this.#failedAt === undefined || performance.now() - this.#failedAt >= RETRY_MS;
  }

  /** Whether the journal tells of losses that the trail does not have yet. */
  get hasLosses(): boolean {
    return this.#losses?.isBlank === false;
  }

  /** Appends a line to the open segment, or to a new one. It returns that segment's file, or undefined if it failed. */
  append(line: string, bytes: number): SegmentFile | undefined {
    try {
      this.#open ??= this.#createSegment();
      const written = writeSync(this.#open.fd, line);
      if (written < bytes) throw new Error("there is no room for a whole entry");
      this.#open.bytes += bytes;
      this.#failedAt = undefined;
      return this.#open.file;
    } catch (cause) {
      this.#undoAppend();
      this.#fail(cause);
      return undefined;
    }
  }

  /** Ends the open segment, so that the next line begins a new one. */
  endSegment(): void {
    const fd = this.#open?.fd;
    this.#open = undefined;
    if (fd !== undefined) ignoreFailure(() => closeSync(fd));
  }

  /** Replaces the gap records that a drainer will write if this process dies. */
  noteLosses(gaps: readonly Entry[]): void {
    if (this.#isClosed || (this.#losses === undefined && !this.isUsable)) return;
    try {
      if (this.#losses === undefined) this.#prepareDirectory();
      this.#writeLosses(gaps);
    } catch (cause) {
      this.#fail(cause);
    }
  }

  /** Turns the file of losses into a segment of these gap records. One rename does it, so no gap is owed twice. */
  commitLosses(gaps: readonly Entry[]): SegmentFile | undefined {
    try {
      const directory = this.#prepareDirectory();
      const file = new SegmentFile(directory, segmentName(++this.#segmentCount));
      this.#writeLosses(gaps);
      renameSync(join(directory, FILES.losses), file.path);
      this.#closeLosses();
      return file;
    } catch (cause) {
      this.#fail(cause);
      return undefined;
    }
  }

  /** Leaves what is unwritten to the next drainer, and removes the rest. */
  close(): void {
    this.#isClosed = true;
    setExitHandler(this.#onExit, false);
    this.endSegment();
    const current = this.#directories.at(-1);
    if (current && !this.hasLosses) ignoreFailure(() => new SegmentFile(current.path, FILES.losses).remove());
    this.#closeLosses();
    for (const directory of this.#directories.splice(0)) directory.release();
  }

  // An open segment stays open, because a later exit handler may still record an event.
  readonly #onExit = (): void => {
    if (this.#open === undefined) this.close();
  };

  #createSegment(): { file: SegmentFile; fd: number; bytes: number } {
    const file = new SegmentFile(this.#prepareDirectory(), segmentName(++this.#segmentCount));
    return { file, fd: openSync(file.path, "wx", OWNER_ONLY.file), bytes: 0 };
  }

  // The caller keeps the entry in memory, so a part of it must not be left behind to look like a loss.
  #undoAppend(): void {
    const open = this.#open;
    if (open) ignoreFailure(() => (open.bytes === 0 ? open.file.remove() : ftruncateSync(open.fd, open.bytes)));
    this.endSegment();
  }

  #prepareDirectory(): string {
    let directory = this.#directories.at(-1);
    if (directory === undefined || !existsSync(join(directory.path, FILES.lock))) {
      this.#closeLosses();
      directory = this.#createDirectory();
    }
    if (this.#losses === undefined) {
      this.#losses = { fd: openSync(join(directory.path, FILES.losses), "w", OWNER_ONLY.file), isBlank: true };
      this.#writeLosses([]);
    }
    return directory.path;
  }

  #createDirectory(): WriterDirectory {
    const { directory: journal, storeId } = this.#settings;
    // A drainer may take a new directory for a dead writer's before it is locked, and then another name is tried.
    for (let attempt = 0; attempt < 10; attempt++) {
      const directory = new WriterDirectory(join(journal, writerName(storeKey(storeId), stamp().event_id)));
      if (!directory.create()) continue;
      this.#directories.push(directory);
      setExitHandler(this.#onExit, true);
      const description = { format: JOURNAL_FORMAT, store: storeId, null_fields: this.#nullFields() };
      writeFileSync(join(directory.path, FILES.writer), `${JSON.stringify(description)}\n`, { mode: OWNER_ONLY.file });
      return directory;
    }
    throw new Error("no new directory in it could be locked");
  }

  #writeLosses(gaps: readonly Entry[]): void {
    if (this.#losses === undefined) return;
    const lines = Buffer.from(gaps.map(encodeEntry).join(""));
    const page = Buffer.alloc(Math.max(LOSSES_BYTES, lines.length), "\n");
    lines.copy(page);
    if (writeSync(this.#losses.fd, page, 0, page.length, 0) < lines.length) throw new Error("there is no room in it");
    this.#losses.isBlank = gaps.length === 0;
  }

  #closeLosses(): void {
    const fd = this.#losses?.fd;
    this.#losses = undefined;
    if (fd !== undefined) ignoreFailure(() => closeSync(fd));
  }

  #fail(cause: unknown): void {
    const isNews = this.#failedAt === undefined;
    this.#failedAt = performance.now();
    if (!isNews) return;
    const message = `Cannot write to the journal ${this.#settings.directory}: ${describeThrown(cause)}. Events wait in memory, and are lost if the process ends before the store has them.`;
    this.#report(new AuditRecordError("journal-failed", message, { cause }));
  }
}

function ignoreFailure(cleanUp: () => void): void {
  try {
    cleanUp();
  } catch {
    // No event depends on the clean-up, and the fault that matters has been reported.
  }
}
