// The links between names and pseudonyms. Processes agree on one without a lock, since only one can create its file.
import { randomBytes } from "node:crypto";
import { linkSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isObject, normalizeString } from "@audit-record/core/internal";
import { repairName } from "@audit-record/recorder/internal";
import { hasCode, ifPresent, listIfPresent, PARTS, readIfPresent, sha256, writeDurably } from "./layout.js";

const MAX_LINK_BYTES = 128 * 1024;

export interface Link {
  name: string;
  pseudonym: string;
}

/** A name as a recorder would store it, so that all spellings of one `principal_id` are one principal. */
export function asRecorded(name: string): string {
  const repaired = repairName(name);
  const normalized = normalizeString(repaired);
  return typeof normalized === "string" ? normalized : repaired;
}

export function newPseudonym(): string {
  return `pseudonym:${randomBytes(16).toString("hex")}`;
}

/** The pseudonym that a name has now. */
export function findPseudonym(directory: string, name: string): string | undefined {
  return readLink(linkPath(directory, name))?.pseudonym;
}

/** Gives a name a pseudonym. If another process has just done so, returns that one. */
export function createPseudonym(directory: string, name: string): string {
  const path = linkPath(directory, name);
  const draft = withSuffix(path);
  const pseudonym = newPseudonym();
  try {
    writeDurably(draft, `${JSON.stringify({ name, pseudonym })}\n`, "wx");
    linkSync(draft, path);
    return pseudonym;
  } catch (error) {
    const other = hasCode(error, "EEXIST") ? findPseudonym(directory, name) : undefined;
    if (other === undefined) throw error;
    return other;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Takes a name's link out of use, so that no keeper adds to its payloads. Readers and erasures still find it. */
export function retireLink(directory: string, name: string): void {
  const path = linkPath(directory, name);
  ifPresent(() => renameSync(path, withSuffix(path)));
}

/** The files that hold a name but are not in use: retired links, and the drafts of processes that were killed. */
export function retiredFiles(directory: string, name: string): string[] {
  const prefix = `${linkPath(directory, name)}.`;
  return linkFiles(directory).filter((path) => path.startsWith(prefix));
}

export function allLinks(directory: string): Link[] {
  return linkFiles(directory).flatMap((path) => readLink(path) ?? []);
}

/** The link in a file, or undefined if the file is absent or damaged. */
export function readLink(path: string): Link | undefined {
  const text = readIfPresent(path, MAX_LINK_BYTES)?.toString();
  if (text === undefined) return undefined;
  try {
    const link: unknown = JSON.parse(text);
    if (!isObject(link) || typeof link.name !== "string" || typeof link.pseudonym !== "string") return undefined;
    return { name: link.name, pseudonym: link.pseudonym };
  } catch {
    return undefined;
  }
}

function linkFiles(directory: string): string[] {
  return listIfPresent(join(directory, PARTS.names)).map((file) => join(directory, PARTS.names, file));
}

function linkPath(directory: string, name: string): string {
  return join(directory, PARTS.names, sha256(name));
}

function withSuffix(path: string): string {
  return `${path}.${randomBytes(8).toString("hex")}`;
}
