import { AuditRecordError } from "@audit-record/core";
import { directoryStore, type Store } from "@audit-record/recorder";
import { expandPath } from "@audit-record/recorder/internal";
import type { Io } from "./io.js";

export interface StoreFlags {
  chain?: string | undefined;
  rotateBytes?: number | undefined;
  verifierRef?: string | undefined;
}

/** The store at a location. Nothing is touched until it is opened or appended to. */
export async function openStore(
  location: string,
  { chain, rotateBytes, verifierRef }: StoreFlags = {},
  env: Io["env"] = {},
): Promise<Store> {
  if (!isDatabase(location)) {
    refuseFlag("--chain", chain, "PostgreSQL", location);
    // The reading commands take "-" for standard input, so they could not read a directory of that name.
    if (location === "-") throw new AuditRecordError("invalid-option", 'A store is a directory or a URL, and not "-".');
    return directoryStore(expandPath(location, env), { rotateBytes, verifierRef });
  }
  refuseFlag("--rotate-bytes", rotateBytes, "directory", await describeLocation(location));
  return (await import("@audit-record/postgres")).postgresStore(location, { chain });
}

/** Expands `~` in a path, and refuses one with an unexpanded variable. A URL is returned unchanged. */
export function expandLocation(location: string, env: Io["env"]): string {
  return isDatabase(location) ? location : expandPath(location, env);
}

/** A location as it may be printed: a URL loses its password. */
export async function describeLocation(location: string): Promise<string> {
  return isDatabase(location) ? (await import("@audit-record/postgres/internal")).describeUrl(location) : location;
}

/** Whether a location is a PostgreSQL URL. A near miss throws, because as a path its password would be printed. */
export function isDatabase(location: string): boolean {
  if (/^postgres(?:ql)?:\/\//i.test(location)) return true;
  const start =
    /^\s*[a-z][a-z0-9+.:-]+:\/\/|^\s*postgres(?:ql)?(?::|\/\/)|^(?:host|dbname|user|password)=(?=.*\s\w+=)/i.exec(
      location,
    );
  if (start === null) return false;
  const message = `Cannot use "${start[0]}…": expected a path, or a URL that begins with postgres://.`;
  throw new AuditRecordError("invalid-option", message);
}

/** Refuses a flag that the other kind of store would silently ignore. */
export function refuseFlag(flag: string, value: unknown, kind: "PostgreSQL" | "directory", place: string): void {
  if (value === undefined) return;
  throw new AuditRecordError("invalid-option", `${flag} is for a ${kind} store, and ${place} is not one.`);
}
