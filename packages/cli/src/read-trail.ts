import { statSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "@audit-record/chain";
import type { InternalVerifyOptions } from "@audit-record/chain/internal";
import type { Extension } from "@audit-record/core";
import type { Snapshot } from "@audit-record/recorder/internal";
import { count } from "@audit-record/report/internal";
import { type TrailSource, verifyTrail } from "@audit-record/trail";
import {
  agreedManifest,
  findManifest,
  type ManifestText,
  nameManifestFile,
  resolveSources,
} from "@audit-record/trail/internal";
import type { TrailFlags, VerdictFlags } from "./commands/trail-options.js";
import { loadExtensions } from "./extensions.js";
import { checkOneStdin, type Invocation } from "./io.js";
import { say } from "./say.js";
import { showProgress } from "./verify/progress.js";

export interface ReadOptions
  extends Pick<InternalVerifyOptions, "anchors" | "onHash" | "onRecord" | "ignoreRepeatedIds"> {
  /** Called before the first record, with what the trail is about to be verified against. */
  onStart?(context: { extensions: readonly Extension[]; manifest: ManifestText | undefined }): unknown;
  /** Draw progress on standard error, if that is a terminal. Not for a command that prints as it reads. */
  progress?: boolean;
}

/** Verifies files and stores as one trail. A store is read as of one moment. */
export async function readTrail(
  io: Invocation,
  locations: readonly string[],
  flags: TrailFlags & VerdictFlags,
  { onStart, progress: wantsProgress, ...observers }: ReadOptions = {},
): Promise<Report> {
  checkOneStdin(locations);
  const extensions = await loadExtensions(flags.registry);
  const snapshots: Snapshot[] = [];
  const progress = wantsProgress ? showProgress(io) : undefined;
  try {
    const sources: TrailSource[] = [];
    const manifests: ManifestText[] = [];
    for (const location of locations) {
      const store = await snapshotIfStore(io, location, flags);
      sources.push(...(store?.snapshot.sources ?? [sourceAt(io, location)]));
      if (store === undefined) continue;
      snapshots.push(store.snapshot);
      if (store.snapshot.manifest !== undefined)
        manifests.push({ file: store.manifestName, text: store.snapshot.manifest });
    }
    const manifest = await chooseManifest(flags.manifest, manifests, sources);
    await onStart?.({ extensions, manifest });

    const { strict, integrityOnly, allowSegments, allowEmpty, after, anyOrder, head, threads } = flags;
    const report = await verifyTrail(sources, {
      ...{ strict, integrityOnly, allowSegments, allowEmpty, after, anyOrder, head, threads },
      ...observers,
      extensions,
      manifest: manifest?.text,
      requireEvents: flags.requireEvent,
      // A store is ours whatever has become of its manifest.
      normalizedOnly: snapshots.length > 0 || undefined,
      onProgress: progress?.update,
    });
    return nameManifestFile(report, manifest?.file);
  } finally {
    progress?.clear();
    await Promise.all(snapshots.map((snapshot) => snapshot.close()));
  }
}

/** The source that an argument names: `-` stands for this run's standard input. */
export function sourceAt(io: Invocation, location: string): TrailSource {
  return location === "-" ? { name: "-", open: () => io.stdin, once: true } : location;
}

async function snapshotIfStore(
  io: Invocation,
  location: string,
  { chain }: TrailFlags,
): Promise<{ snapshot: Snapshot; manifestName: string } | undefined> {
  // A plain file is the common case, and need not wait for the stores' code to load.
  if (chain === undefined && (location === "-" || isFile(location))) return undefined;
  const { describeLocation, isDatabase, snapshotStore } = await import("./stores.js");
  const storedBefore = isDatabase(location) ? 0 : await sizeOf([location]);
  const snapshot = await snapshotStore(location, { chain });
  // Whoever can write a store can hold its lock and move its mark, so what is left out must not go unsaid.
  const unread = snapshot && storedBefore > 0 ? storedBefore - (await sizeOf(snapshot.sources)) : 0;
  if (unread > 0) {
    say(
      io,
      `Warning: the last ${count(unread, "byte")} of ${location} were left out, since a writer has not marked them as synced. If that lasts, check a copy of the directory.`,
    );
  }
  const manifestName = isDatabase(location) ? await describeLocation(location) : join(location, "manifest.json");
  return snapshot && { snapshot, manifestName };
}

/** How many bytes the sources hold. One that cannot be listed is reported when it is read. */
async function sizeOf(sources: TrailSource[]): Promise<number> {
  const { inputs } = await resolveSources(sources).catch(() => ({ inputs: [] }));
  return inputs.reduce((total, { size = 0 }) => total + size, 0);
}

function isFile(path: string): boolean {
  try {
    // Without `bigint`, the status of a pipe stops Node's module loader from following symbolic links.
    return statSync(path, { bigint: true }).isFile();
  } catch {
    return false;
  }
}

async function chooseManifest(
  given: string | undefined,
  ofStores: ManifestText[],
  sources: TrailSource[],
): Promise<ManifestText | undefined> {
  if (given !== undefined) return findManifest([given]);
  const ofDirectories = await findManifest((await resolveSources(sources)).manifests);
  return agreedManifest(ofDirectories === undefined ? ofStores : [...ofStores, ofDirectories]);
}
