import type { Extension, ExtensionEntry } from "@audit-record/core";
import { checkEntry } from "./check/entry.js";
import { diffEntry } from "./diff/entry.js";
import { type EntryProblem, type Fault, fault } from "./problem.js";
import { readEntries } from "./read.js";

/** Options for {@link checkRegistry} and {@link loadRegistry}. */
export interface RegistryOptions {
  /** Extensions whose type ids are taken. A copy of one of their entries is no problem, nor is a harmless change. */
  extensions?: readonly Extension[];
}

/** What {@link checkRegistry} found. */
export interface RegistryReport {
  /** There is no problem. */
  ok: boolean;
  /** The entries that have no problem, in order of type id. */
  extensions: Extension[];
  problems: EntryProblem[];
}

/**
 * Checks every `*.json` entry in a directory.
 *
 * @throws AuditRecordError `unreadable-input` if the directory or a file in it cannot be read.
 * @example
 * ```ts
 * const { problems } = await checkRegistry("./my-entries", { extensions: allExtensions });
 * for (const { file, pointer, message, fix } of problems) console.log(file, pointer, message, fix);
 * ```
 */
export async function checkRegistry(directory: string, options: RegistryOptions = {}): Promise<RegistryReport> {
  const report: Omit<RegistryReport, "ok"> = { extensions: [], problems: [] };
  for (const read of await readEntries(directory)) {
    const { file, name } = read;
    const faults = "fault" in read ? [read.fault] : checkEntry(read.value, name);
    if ("value" in read && faults.length === 0) {
      const known = options.extensions?.findLast(({ type }) => type === name);
      const result = toExtension(name, read.value as ExtensionEntry, known?.entry);
      if ("entry" in result) report.extensions.push(result);
      else faults.push(result);
    }
    for (const each of faults) report.problems.push({ file, ...each });
  }
  return { ok: report.problems.length === 0, ...report };
}

/** Makes an extension of a valid entry, unless it clashes with the known entry of the same type. */
function toExtension(type: string, entry: ExtensionEntry, known: ExtensionEntry | undefined): Extension | Fault {
  // Anyone can write "registered" in a file, so only a package's own entry is believed.
  const extension = { type, entry, ...(entry["x-registration"].status !== "provisional" && { provisional: true }) };
  if (known === undefined || addsNothing(entry, known)) return extension;
  const harm = firstHarm(known, entry);
  if (harm === undefined) return { ...extension, supersedes: true };
  const message = `The type id "${type}" is taken by another entry, and this is no harmless change to it. ${harm}`;
  return fault(["x-registration", "type"], message, "Choose another id, or remove the file to use the known entry.");
}

/**
 * Whether an entry is a copy of the known one, perhaps from before that gained optional fields or event types. An entry
 * that is stricter in any other way is no such copy, since passing over it would skip a check that its author wants.
 */
function addsNothing(entry: ExtensionEntry, known: ExtensionEntry): boolean {
  const eventTypes = { ...known["x-registration"].eventTypes, ...entry["x-registration"].eventTypes };
  const completed = {
    ...entry,
    properties: { ...known.properties, ...entry.properties },
    "x-registration": { ...entry["x-registration"], eventTypes },
  };
  return firstHarm(entry, known) === undefined && firstHarm(known, completed) === undefined;
}

function firstHarm(before: ExtensionEntry, after: ExtensionEntry): string | undefined {
  return diffEntry(before, after).find(({ breaking }) => breaking)?.message;
}
