import { isDeepStrictEqual } from "node:util";
import type { Extension, ExtensionEntry } from "@audit-record/core";
import { checkEntry } from "./check/entry.js";
import { type EntryProblem, type Fault, fault } from "./problem.js";
import { readEntries } from "./read.js";

/** Options for {@link checkRegistry} and {@link loadRegistry}. */
export interface RegistryOptions {
  /** Extensions whose type ids are taken. An exact copy of one of their entries is no problem. */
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
    const faults = "fault" in read ? [read.fault] : judge(read.value, name, options.extensions ?? []);
    for (const each of faults) report.problems.push({ file, ...each });
    if ("value" in read && faults.length === 0)
      report.extensions.push({ type: name, entry: read.value as ExtensionEntry });
  }
  return { ok: report.problems.length === 0, ...report };
}

function judge(value: unknown, name: string, taken: readonly Extension[]): Fault[] {
  const faults = checkEntry(value, name);
  const holder = taken.find(({ type }) => type === name);
  if (holder === undefined || isDeepStrictEqual(holder.entry, value)) return faults;
  const fix = "Choose another id. A registered extension changes only in the registry itself.";
  return [...faults, fault(["x-registration", "type"], `The type id "${name}" is taken by another entry.`, fix)];
}
