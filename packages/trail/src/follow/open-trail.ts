// Opens a trail for one reading, either whole or from the place of a known record, and finds the places of records.
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import type { RecordPlace, Snapshot, SnapshotSource } from "@audit-record/recorder";
import { LF } from "../framing/bytes.js";
import { isStore } from "../node/directory.js";
import { statusOf } from "../node/files.js";
import { resolveSources, type SourceOptions, type TrailSource } from "../node/sources.js";
import type { Trail } from "../verify-inputs.js";

/** A path, or a store that gives snapshots. */
export type FollowedSource = string | SnapshotSource;

const FILE_START = { line: 1, offset: 0 };

/** What one reading reads. It must be closed. */
export class OpenTrail {
  /** The place that was found last, from which the search for a later one in the same file goes on. */
  private known: { path: string; line: number; offset: number } | undefined;

  private constructor(
    readonly trail: Trail,
    private readonly snapshots: readonly Snapshot[],
    /** The name of the input that begins at `start`, and the names of all that are no files. */
    private readonly streams: readonly string[],
    private readonly start: RecordPlace | undefined,
  ) {}

  /** Opens the sources whole, or the only source from a place. If it has no such place, there is nothing to read. */
  static async open(
    sources: readonly FollowedSource[],
    options: SourceOptions & { manifest?: string },
    from?: RecordPlace,
  ): Promise<OpenTrail> {
    const snapshots: Snapshot[] = [];
    const paths: TrailSource[] = [];
    try {
      for (const source of sources) {
        if (typeof source !== "string") snapshots.push(await source.snapshot(from));
        else if (from === undefined) paths.push(refusePipe(source));
        else snapshots.push(await snapshotPathFrom(source, from));
      }
      const trail = await resolveSources([...paths, ...snapshots], options, options.manifest === undefined, snapshots);
      const streams = snapshots.flatMap((each) => each.sources.flatMap((part) => ("name" in part ? part.name : [])));
      return new OpenTrail(trail, snapshots, streams, snapshots[0]?.start);
    } catch (error) {
      await Promise.all(snapshots.map((snapshot) => snapshot.close()));
      throw error;
    }
  }

  /** Text that changes whenever the files do. A database has none. */
  get version(): string | undefined {
    if (this.streams.length > 0) return undefined;
    return this.trail.inputs.map(({ name, size }) => `${name} ${size} ${statusOf(name)?.ctimeNs}`).join("\n");
  }

  /** Turns the number of a line in this reading into its number in the whole file or table. */
  lineOf(name: string | undefined, line: number): number {
    return name === this.streams[0] ? line + (this.start?.line ?? 1) - 1 : line;
  }

  /** The place of a line, as {@link lineOf} numbers it, unless its file can be read only from the start. */
  async placeOf(name: string, line: number): Promise<RecordPlace | undefined> {
    const { offset, line: firstLine = 1 } = (name === this.streams[0] && this.start) || {};
    if (offset === undefined && this.streams.includes(name)) return { line };
    try {
      if (this.known?.path !== name) {
        if (!(await beginsWithObject(name))) return undefined;
        this.known = { path: name, ...(offset === undefined ? FILE_START : { line: firstLine, offset }) };
      }
      this.known = { path: name, line, offset: await skipLines(name, this.known.offset, line - this.known.line) };
      return { line, file: basename(name), offset: this.known.offset };
    } catch {
      // The file has been moved since it was read. The next reading will search for the record.
      return undefined;
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.snapshots.map((snapshot) => snapshot.close()));
  }
}

function refusePipe(path: string): string {
  const stats = path === "-" ? undefined : statusOf(path);
  if (path !== "-" && (stats === undefined || stats.isFile() || stats.isDirectory())) return path;
  const message = `Cannot follow or resume ${path === "-" ? "standard input" : path}, since it can be read only once. Name a file, a directory or a database.`;
  throw new AuditRecordError("invalid-option", message);
}

async function snapshotPathFrom(path: string, from: RecordPlace): Promise<Snapshot> {
  const stats = statusOf(path);
  if (stats?.isDirectory() && (await isStore(path))) {
    return (await import("@audit-record/recorder")).snapshotDirectory(path, { from });
  }
  const { offset = Infinity } = from;
  const end = stats?.isFile() ? Number(stats.size) - 1 : -1;
  const sources = offset <= end ? [{ name: path, open: () => createReadStream(path, { start: offset, end }) }] : [];
  return { sources, start: from, close: async () => {} };
}

/** A later part of a file can be read alone only if the file is neither an array, nor compressed, nor UTF-16. */
async function beginsWithObject(path: string): Promise<boolean> {
  for await (const head of createReadStream(path, { end: 63 })) return /^\s*\{/.test(head.toString());
  return false;
}

/** The offset of the line that begins `count` lines after `start`. */
async function skipLines(path: string, start: number, count: number): Promise<number> {
  if (count === 0) return start;
  let left = count;
  let offset = start;
  for await (const chunk of createReadStream(path, { start }) as AsyncIterable<Buffer>) {
    for (let at = chunk.indexOf(LF); at !== -1; at = chunk.indexOf(LF, at + 1)) {
      if (--left === 0) return offset + at + 1;
    }
    offset += chunk.length;
  }
  return offset;
}
