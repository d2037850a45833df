import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { AuditRecordError } from "@audit-record/core";
import { unreadable } from "./io-error.js";

/**
 * Where records are: the path of a file or directory, or `-` for standard input; the first `length` bytes of a file
 * that is being written; or any stream of bytes, with `once` if it cannot be opened again.
 */
export type TrailSource =
  string | { path: string; length: number } | { name: string; open(): AsyncIterable<Uint8Array>; once?: boolean };

/** One stream of bytes. */
export interface Input {
  name: string;
  /** @param chunkSize - How much to read at a time, where there is a choice. */
  open(chunkSize: number): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  once: boolean;
  size?: number;
}

const MANIFEST = "manifest.json";

/** The inputs that the sources stand for, and the manifests among them. */
export async function resolveSources(
  sources: readonly TrailSource[],
): Promise<{ inputs: Input[]; manifests: string[] }> {
  if (!Array.isArray(sources)) throw new AuditRecordError("invalid-option", "Expected a list of sources.");
  if (sources.indexOf("-") !== sources.lastIndexOf("-")) {
    throw new AuditRecordError("invalid-option", "Standard input (-) can be read only once.");
  }
  const inputs: Input[] = [];
  const manifests: string[] = [];
  for (const source of sources as readonly TrailSource[]) {
    if (source === "-") inputs.push({ name: "-", open: () => process.stdin, once: true });
    else if (typeof source !== "string") {
      inputs.push(
        "path" in source
          ? fileInput(source.path, source.length)
          : { name: source.name, open: () => source.open(), once: source.once ?? false },
      );
    } else {
      for (const input of await listInputs(source)) {
        // A shell's `dir/*` names the manifest too.
        const isManifest = basename(input.name) === MANIFEST && (input.name !== source || sources.length > 1);
        if (isManifest) manifests.push(input.name);
        else inputs.push(input);
      }
    }
  }
  return { inputs, manifests };
}

/** A file as long as it is now, or a named pipe. */
export function fileInput(path: string, size?: number): Input {
  const end = size === undefined ? undefined : size - 1;
  const open: Input["open"] = (highWaterMark) => (size === 0 ? [] : createReadStream(path, { end, highWaterMark }));
  return { name: path, open, once: size === undefined, size };
}

async function listInputs(path: string): Promise<Input[]> {
  const failed =
    (name: string) =>
    (error: unknown): never => {
      throw unreadable(name, error);
    };
  const stats = await stat(path).catch(failed(path));
  if (!stats.isDirectory()) return [fileInput(path, stats.isFile() ? stats.size : undefined)];
  const inputs: Input[] = [];
  for (const name of (await readdir(path).catch(failed(path))).sort()) {
    if (name.startsWith(".")) continue;
    const file = join(path, name);
    const entry = await stat(file).catch(failed(file));
    if (entry.isFile()) inputs.push(fileInput(file, entry.size));
  }
  return inputs;
}
