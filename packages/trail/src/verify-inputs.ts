import type { Report } from "@audit-record/chain";
import {
  hashOption,
  type InternalVerifyOptions,
  isOwnManifest,
  type Range,
  verifyRanges,
} from "@audit-record/chain/internal";
import type { Finding, FindingCode } from "@audit-record/core";
import { type Progress, TrailReader } from "./checking/trail-reader.js";
import type { Input, Platform } from "./input/input.js";
import { agreedManifest, type ManifestText } from "./input/manifests.js";

/** What a trail's sources come to, once directories are listed and stores are opened. */
export interface Trail {
  inputs: readonly Input[];
  /** The manifests that came with the inputs. They are not used if the caller gives one. */
  manifests: readonly ManifestText[];
  /** What limits the reading, such as a file that was not read. */
  findings: readonly Finding[];
}

/** Internal options, not covered by the compatibility promise. */
export interface VerifyInputsOptions extends InternalVerifyOptions {
  threads?: number;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** The name of the file that `manifest` came from, for the findings about it. */
  manifestFile?: string | undefined;
  /** Is shown each range before its links are checked, and after every record of the range before. */
  onRange?: ((range: Range) => Promise<void>) | undefined;
  /** Is called before the first record, with the manifest that is used. */
  onManifest?: ((manifest: ManifestText | undefined) => unknown) | undefined;
}

const MAY_BE_LAG: readonly FindingCode[] = ["checkpoint-mismatch", "head-not-found", "empty-trail"];
const REPLICA_HINT =
  "This database is a replica, which may only be lagging: verify the primary before you conclude that.";

/** Verifies inputs as one trail. This is the part of `verifyTrail` that runs in a browser too. */
export async function verifyInputs(trail: Trail, options: VerifyInputsOptions, platform: Platform): Promise<Report> {
  const { threads = 1, allowSegments = false, anyOrder = false, onProgress } = options;
  const start = hashOption("after", options.after) ?? null;
  const given = options.manifest === undefined ? undefined : { text: options.manifest, file: options.manifestFile };
  const manifest = agreedManifest(given === undefined ? trail.manifests : [given]);
  await options.onManifest?.(manifest);

  const allFromStore = isOwnManifest(given?.text);
  const inputs = trail.inputs.map((input) => {
    const fromStore = options.normalizedOnly !== false && (allFromStore || input.fromStore === true);
    return fromStore === input.fromStore ? input : { ...input, fromStore };
  });
  const reader = new TrailReader(inputs, trail.findings, {
    platform,
    threads,
    start,
    allowSegments,
    anyOrder,
    onProgress,
    onRange: options.onRange,
  });
  const report = await verifyRanges(reader, { ...options, manifest: manifest?.text });

  for (const found of report.findings) {
    if (found.requirement === "C-REC-7" && manifest?.file !== undefined) found.file = manifest.file;
    if (report.counts["read-replica"] && MAY_BE_LAG.includes(found.code)) found.message += ` ${REPLICA_HINT}`;
  }
  return report;
}
