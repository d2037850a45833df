import { type BigIntStats, readdirSync } from "node:fs";
import { join } from "node:path";
import { looseText } from "../framing/bytes.js";
import { holdsRecords, showsRecords } from "../input/holds-records.js";
import type { Input } from "../input/input.js";
import { FileOpener, identityOf, statusOf } from "./files.js";
import { unreadable } from "./io-error.js";
import { NODE } from "./platform.js";

export const MANIFEST = "manifest.json";
/** The name that a directory store gives a file of records. */
export const NUMBERED_FILE = /^\d{12}\.jsonl$/;

// Operating systems and archivers leave these in directories.
const CLUTTER = /^(?:\..*|desktop\.ini|thumbs\.db|__MACOSX|lost\+found)$/is;

/** Something in a directory. It has no status if it is a symbolic link that leads nowhere. */
export interface Entry {
  name: string;
  path: string;
  stats: BigIntStats | undefined;
  isLink: boolean;
}

/** A directory's entries in the order of their names, without the clutter. */
export function listDirectory(directory: string): Entry[] {
  try {
    return readdirSync(directory, { withFileTypes: true })
      .filter(({ name }) => !isClutter(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map((entry) => {
        const path = join(directory, entry.name);
        return { name: entry.name, path, stats: statusOf(path), isLink: entry.isSymbolicLink() };
      });
  } catch (error) {
    throw unreadable(directory, error);
  }
}

export function isClutter(name: string): boolean {
  return CLUTTER.test(name);
}

/** As `holdsRecords`, with a short cut for the usual case of a small file that plainly begins with records. */
export function fileHoldsRecords(input: Input): boolean | Promise<boolean> {
  const whole = input.readWhole?.();
  return (whole !== undefined && showsRecords(looseText(whole))) || holdsRecords(input, NODE);
}

/** Whether records lie anywhere in or under a directory. What cannot be read may hold some. */
export async function treeHoldsRecords(directory: string, visited = new Set<string>()): Promise<boolean> {
  try {
    for (const { name, path, stats } of listDirectory(directory)) {
      if (stats === undefined || name === MANIFEST || visited.has(identityOf(path, stats))) continue;
      visited.add(identityOf(path, stats));
      if (stats.isDirectory() && (await treeHoldsRecords(path, visited))) return true;
      if (!stats.isFile() || stats.size === 0n) continue;
      if (await fileHoldsRecords(new FileOpener().input(path, Number(stats.size)))) return true;
    }
    return false;
  } catch {
    return true;
  }
}

/** Whether a directory is a store of ours. The stores' code is loaded only now, since a plain file needs none of it. */
export async function isStore(directory: string): Promise<boolean> {
  return (await import("@audit-record/recorder/internal")).isDirectoryStore(directory);
}
