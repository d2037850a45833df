import { availableParallelism } from "node:os";
import type { Report, VerifyOptions } from "@audit-record/chain";
import { hashOption, verifyRanges } from "@audit-record/chain/internal";
import { AuditRecordError } from "@audit-record/core";
import { quote } from "@audit-record/core/internal";
import { type Progress, TrailReader } from "./checking/trail-reader.js";
import { findManifest } from "./input/find-manifest.js";
import { resolveSources, type TrailSource } from "./input/sources.js";

/** Options of {@link verifyTrail}. */
export interface VerifyTrailOptions extends VerifyOptions {
  /** How many threads may check records, this one included: by default one a core, up to 4. The report is the same. */
  threads?: number;
  onProgress?: (progress: Progress) => void;
}

// Each thread costs memory, and beyond this the one that reads and links cannot keep up.
const DEFAULT_MAX_THREADS = 4;

/**
 * Verifies exported files: JSON Lines, one array or objects one after another, in UTF-8 or UTF-16, gzipped or not.
 * Files may come in any order, and are joined by their links. A directory's `manifest.json` is used unless
 * `manifest` is given.
 *
 * @throws `unreadable-input`, `conflicting-manifests`, `thread-failed`, or as `verifyChain` does.
 * @example
 * ```ts
 * const report = await verifyTrail(["./trail"], { extensions });
 * console.log(report.ok, report.records, report.head);
 * ```
 */
export async function verifyTrail(sources: readonly TrailSource[], options: VerifyTrailOptions): Promise<Report> {
  const {
    threads = Math.min(availableParallelism(), DEFAULT_MAX_THREADS),
    allowSegments = false,
    anyOrder = false,
    onProgress,
  } = options;
  if (!Number.isInteger(threads) || threads < 1) {
    throw new AuditRecordError("invalid-option", `threads must be a whole number from 1, but is ${quote(threads)}.`);
  }
  const start = hashOption("after", options.after) ?? null;
  const { inputs, manifests } = await resolveSources(sources);
  const found = options.manifest === undefined ? await findManifest(manifests) : undefined;
  const reader = new TrailReader(inputs, { threads, start, allowSegments, anyOrder, onProgress });
  const report = await verifyRanges(reader, { ...options, manifest: options.manifest ?? found?.text });
  return nameManifestFile(report, found?.file);
}

/** Says in the findings about the manifest which file it came from. */
export function nameManifestFile(report: Report, file: string | undefined): Report {
  if (file === undefined) return report;
  const findings = report.findings.map((found) => (found.requirement === "C-REC-7" ? { ...found, file } : found));
  return { ...report, findings };
}
