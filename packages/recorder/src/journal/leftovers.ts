import { AuditRecordError } from "@audit-record/core";
import { hasCode } from "../directory/files.js";
import { describeThrown, type Report } from "../report.js";
import { storeKey } from "./format.js";
import type { SegmentFile } from "./segment-file.js";
import type { JournalSettings } from "./settings.js";
import { listWriters, type WriterDirectory } from "./writer-directory.js";

const RESCAN_MS = 10_000;

/** A segment that a dead writer left. */
export interface Leftover {
  file: SegmentFile;
  /** The fields that its writer's gap records carry as null. */
  nullFields: readonly string[];
}

/** Hands out the segments that dead writers left for one store, oldest first, holding one writer's lock at a time. */
export class Leftovers {
  readonly #settings: JournalSettings;
  readonly #report: Report;
  readonly #reported = new Set<string>();
  #candidates: WriterDirectory[] = [];
  #claim: { directory: WriterDirectory; files: SegmentFile[]; nullFields: string[] } | undefined;
  #nextScanAt = 0;
  /** How many writers the last scan passed over, because they are alive or another process is draining them. */
  inUse = 0;
  /** How many of the dead writers' entries the store has confirmed. */
  drained = 0;
  /** Whether a fault has made it leave anything behind. */
  hasFailed = false;

  constructor(settings: JournalSettings, report: Report) {
    this.#settings = settings;
    this.#report = report;
  }

  /** The next segment, if there is one. Call it again only when the last one is finished with. */
  next(): Leftover | undefined {
    if (this.#claim === undefined && this.#candidates.length === 0 && performance.now() >= this.#nextScanAt) {
      this.#scan();
    }
    for (;;) {
      const file = this.#claim?.files.shift();
      if (this.#claim && file) return { file, nullFields: this.#claim.nullFields };
      this.release();
      const directory = this.#candidates.shift();
      if (directory === undefined) return undefined;
      this.#tryClaim(directory);
    }
  }

  /** Has the next call look again for writers that have died. */
  scanSoon(): void {
    this.#nextScanAt = 0;
  }

  /** Leaves the rest of the current writer's segments where they are, and says why. */
  skipWriter(cause: unknown): void {
    this.release();
    this.#fail(cause);
  }

  release(): void {
    this.#claim?.directory.release();
    this.#claim = undefined;
  }

  #scan(): void {
    this.#nextScanAt = performance.now() + RESCAN_MS;
    this.inUse = 0;
    const ownKey = storeKey(this.#settings.storeId);
    try {
      for (const { version, key, directory } of listWriters(this.#settings.directory)) {
        if (key !== ownKey) continue;
        if (version === 1) this.#candidates.push(directory);
        else this.#fail(`${directory.path} is in version ${version} of the format, which needs a newer release`);
      }
    } catch (cause) {
      // A path that is no directory holds nothing, and the writer reports that it cannot be written.
      if (!hasCode(cause, "ENOTDIR")) this.#fail(cause);
    }
  }

  #tryClaim(directory: WriterDirectory): void {
    try {
      if (directory.tryLock()) {
        this.#claim = { directory, files: directory.segments(), nullFields: directory.describe().nullFields };
      } else this.inUse++;
    } catch (cause) {
      directory.release();
      this.#fail(cause);
    }
  }

  // Each scan meets the same faults, which are reported once.
  #fail(cause: unknown): void {
    this.hasFailed = true;
    const message = `Cannot drain all of the journal ${this.#settings.directory}: ${describeThrown(cause)}.`;
    if (this.#reported.has(message)) return;
    this.#reported.add(message);
    this.#report(new AuditRecordError("journal-failed", message, { cause }));
  }
}
