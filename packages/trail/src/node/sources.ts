import { type BigIntStats, existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isOwnManifest } from "@audit-record/chain/internal";
import { AuditRecordError, type Finding } from "@audit-record/core";
import { finding, quote } from "@audit-record/core/internal";
import type { Snapshot } from "@audit-record/recorder";
import type { Input } from "../input/input.js";
import type { ManifestText } from "../input/manifests.js";
import type { Trail } from "../verify-inputs.js";
import {
  type Entry,
  fileHoldsRecords,
  isClutter,
  isStore,
  listDirectory,
  MANIFEST,
  NUMBERED_FILE,
  treeHoldsRecords,
} from "./directory.js";
import { FileOpener, identityOf } from "./files.js";
import { unreadable } from "./io-error.js";
import { readText } from "./read-text.js";

/**
 * Where records are: the path of a file, a directory or a directory store, or `-` for standard input; the first `length`
 * bytes of a file that is being written; any stream of bytes, with `once` if it cannot be opened again; or a snapshot of
 * a store.
 */
export type TrailSource =
  | string
  | { path: string; length: number }
  | { name: string; open(): AsyncIterable<Uint8Array>; once?: boolean }
  | Snapshot;

/** How directories are read. */
export interface SourceOptions {
  /** Read subdirectories too. Otherwise each gives the warning `unread-file`. */
  recursive?: boolean;
  /** Paths that serve another purpose, such as a checkpoint's. One that holds no records is skipped with no warning. */
  otherFiles?: readonly string[];
}

// The name that a directory store gives a file, perhaps with what an archiver or a log rotation has added.
const STORE_FILE = /^\d{12}\.jsonl\b/;

/** How a file was reached. Where it has several names, the one with the lowest rank is used, in any order of sources. */
const RANK = { snapshot: 0, direct: 1, link: 2 } as const;

/**
 * Decides what is read. Each file is read once, however many names it has, and whatever is left out gets a finding.
 *
 * @param readManifests - False if the caller has a manifest of its own, so that the others do not matter.
 * @param held - Gets the snapshots taken of directory stores, for the caller to close. Until then no pruning removes files.
 * @throws `invalid-option`, `unreadable-input` or `records-in-subdirectories`.
 */
export async function resolveSources(
  sources: readonly TrailSource[],
  options: SourceOptions = {},
  readManifests = true,
  held?: Snapshot[],
): Promise<Trail> {
  if (!Array.isArray(sources)) throw new AuditRecordError("invalid-option", "Expected a list of sources.");
  if (sources.indexOf("-") !== sources.lastIndexOf("-")) {
    throw new AuditRecordError("invalid-option", "Standard input (-) can be read only once.");
  }
  const collector = new Collector(options, readManifests, held);
  for (const source of new Set<TrailSource>(sources)) await collector.add(source, sources.length > 1);
  return collector.finish();
}

/** Gathers the inputs, manifests and findings of a trail's sources. */
class Collector {
  private readonly opener = new FileOpener();
  /** The inputs by their files' identities. A stream is its own key. */
  private readonly inputs = new Map<unknown, { input: Input; rank: number }>();
  private readonly manifests: ManifestText[] = [];
  private readonly findings: Finding[] = [];
  private readonly otherFiles: Set<string>;
  private readonly visitedDirectories = new Set<string>();
  /** What was left out of a directory. Another source may yet name it. */
  private readonly skipped: (Entry & { isAlone: boolean })[] = [];
  /** The directories in which a manifest of ours was named beside the files. */
  private readonly storeDirectories = new Set<string>();
  private hasStore = false;

  constructor(
    private readonly options: SourceOptions,
    private readonly readManifests: boolean,
    private readonly held: Snapshot[] | undefined,
  ) {
    this.otherFiles = new Set(options.otherFiles?.map((path) => resolve(path)));
  }

  async add(source: TrailSource, isOneOfSeveral: boolean): Promise<void> {
    if (source === "-") this.addStream({ name: "-", open: () => process.stdin, once: true });
    else if (typeof source === "string") await this.addPath(source, isOneOfSeveral);
    else if (!["path", "open", "sources"].some((key) => key in Object(source))) {
      const advice =
        "Expected a path, a stream with `name` and `open`, or a snapshot. A promise must be awaited first.";
      throw new AuditRecordError("invalid-option", `Cannot read ${quote(source)} as a source. ${advice}`);
    } else if ("sources" in source) await this.addSnapshot(source);
    else this.addPart(source, false);
  }

  async finish(): Promise<Trail> {
    for (const entry of this.skipped) await this.reportSkipped(entry);
    const inputs = [...this.inputs.values()].map(({ input }) => input);
    for (const input of inputs) input.fromStore ||= await this.cameFromStore(input.name);
    const findings = this.findings.sort((a, b) => (`${a.file}` < `${b.file}` ? -1 : 1));
    return { inputs, manifests: this.manifests, findings };
  }

  private async addPath(path: string, isOneOfSeveral: boolean): Promise<void> {
    if (/^postgres(?:ql)?:\/\//i.test(path)) {
      const message =
        "A database is read through a snapshot: pass `await snapshotPostgres(url)`, from @audit-record/postgres.";
      throw new AuditRecordError("invalid-option", message);
    }
    const stats = requireStatus(path);
    if (stats.isDirectory()) return this.addDirectory(path, stats, true);
    // A shell's `dir/*` also names the manifest, the checkpoint and the clutter.
    if (isOneOfSeveral && basename(path) === MANIFEST) return this.addManifest(path);
    const input = this.opener.input(path, stats.isFile() ? Number(stats.size) : undefined);
    const mayBeOther = isOneOfSeveral && stats.isFile() && (isClutter(basename(path)) || this.isOther(path));
    if (!mayBeOther || (await fileHoldsRecords(input))) this.addFile(input, stats, RANK.direct);
  }

  private async addDirectory(directory: string, stats: BigIntStats, isSource: boolean): Promise<void> {
    if (this.visitedDirectories.has(identityOf(directory, stats))) return;
    if (await isStore(directory)) {
      const { snapshotDirectory } = await import("@audit-record/recorder");
      const snapshot = await snapshotDirectory(directory);
      if (this.held === undefined) await snapshot.close();
      else this.held.push(snapshot);
      return this.addSnapshot(snapshot);
    }
    await this.addEntries(directory, stats, { isSource, hasSnapshot: false, hasRecords: false });
  }

  private async addSnapshot({ sources, manifest, verbatim, directory, findings = [] }: Snapshot): Promise<void> {
    const fromStore = verbatim === true || isOwnManifest(manifest);
    this.hasStore ||= fromStore;
    this.findings.push(...findings);
    for (const part of sources) this.addPart(part, fromStore);
    if (directory !== undefined) {
      const hasRecords = findings.length > 0 || sources.some((part) => !("path" in part) || part.length > 0);
      await this.addEntries(directory, requireStatus(directory), { isSource: true, hasSnapshot: true, hasRecords });
    } else if (manifest !== undefined) {
      const [first] = sources;
      this.manifests.push({ file: first && ("path" in first ? first.path : first.name), text: manifest });
    }
  }

  private async addEntries(
    directory: string,
    stats: BigIntStats,
    known: { isSource: boolean; hasSnapshot: boolean; hasRecords: boolean },
  ): Promise<void> {
    this.visitedDirectories.add(identityOf(directory, stats));
    let { hasRecords } = known;
    const skipped: Entry[] = [];
    for (const entry of listDirectory(directory)) {
      const { name, path, stats: status, isLink } = entry;
      if (status?.isDirectory() && this.options.recursive) await this.addDirectory(path, status, false);
      else if (!status?.isFile()) skipped.push(entry);
      else if (name === MANIFEST) await this.addManifest(path);
      else if (!known.hasSnapshot || !NUMBERED_FILE.test(name)) {
        const input = this.opener.input(path, Number(status.size));
        input.fromStore = known.hasSnapshot;
        if (NUMBERED_FILE.test(name) || (await fileHoldsRecords(input))) {
          this.addFile(input, status, isLink ? RANK.link : RANK.direct);
          hasRecords ||= status.size > 0n;
        } else skipped.push(entry);
      }
    }
    for (const entry of skipped) this.skipped.push({ ...entry, isAlone: known.isSource && !hasRecords });
  }

  private addPart(part: Snapshot["sources"][number] & { once?: boolean }, fromStore: boolean): void {
    if (!("path" in part))
      this.addStream({ name: part.name, open: () => part.open(), once: part.once ?? false, fromStore });
    else
      this.addFile(
        { ...this.opener.input(part.path, part.length), fromStore },
        requireStatus(part.path),
        RANK.snapshot,
      );
  }

  private addStream(input: Input): void {
    this.inputs.set(input, { input, rank: RANK.direct });
  }

  private addFile(input: Input, stats: BigIntStats, rank: number): void {
    const identity = identityOf(input.name, stats);
    const other = this.inputs.get(identity);
    if (other === undefined || rank < other.rank || (rank === other.rank && input.name < other.input.name)) {
      input.fromStore ||= other?.input.fromStore;
      this.inputs.set(identity, { input, rank });
    } else other.input.fromStore ||= input.fromStore;
  }

  private async addManifest(file: string): Promise<void> {
    if (!this.readManifests) return;
    const text = await readText(file);
    this.manifests.push({ file, text });
    if (!isOwnManifest(text)) return;
    this.hasStore = true;
    this.storeDirectories.add(resolve(dirname(file)));
  }

  /** Whether a file outside any snapshot is one that a store of ours wrote: one named alone, or moved to an archive. */
  private async cameFromStore(path: string): Promise<boolean> {
    if (this.storeDirectories.size > 0 && this.storeDirectories.has(resolve(dirname(path)))) return true;
    return (
      STORE_FILE.test(basename(path)) &&
      (this.hasStore || isStore(dirname(existsSync(path) ? realpathSync(path) : path)))
    );
  }

  private async reportSkipped({ path, stats, isAlone }: Entry & { isAlone: boolean }): Promise<void> {
    const warn = (message: string): void => void this.findings.push({ ...finding("unread-file", message), file: path });
    if (stats === undefined)
      return warn("This symbolic link leads nowhere, so it was not read. A file of records may be missing.");
    const identity = identityOf(path, stats);
    if (this.inputs.has(identity) || this.visitedDirectories.has(identity)) return;
    if (!stats.isDirectory()) {
      if (this.isOther(path)) return;
      return warn(
        stats.isFile()
          ? "This file was not read, because it never mentions event_hash."
          : "This is not a regular file, so it was not read.",
      );
    }
    if (isAlone && (await treeHoldsRecords(path))) {
      const message = `${dirname(path)} has no records of its own, but its subdirectory ${basename(path)} has. Pass \`recursive\` to read them all as one trail, or use \`verifyEach\` if each subdirectory is a trail of its own.`;
      throw new AuditRecordError("records-in-subdirectories", message);
    }
    if (this.isOther(path) && !(await treeHoldsRecords(path))) return;
    warn("This subdirectory was not read, so any records in it were not checked. Pass `recursive` to read it.");
  }

  /** Whether a file was named for another purpose, or is the timestamp of one that was. */
  private isOther(path: string): boolean {
    return this.otherFiles.has(resolve(path)) || this.otherFiles.has(resolve(path.replace(/\.tsr$/, "")));
  }
}

function requireStatus(path: string): BigIntStats {
  try {
    return statSync(path, { bigint: true });
  } catch (error) {
    throw unreadable(path, error);
  }
}
