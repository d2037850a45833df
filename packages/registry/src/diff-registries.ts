import { readdir } from "node:fs/promises";
import { AuditRecordError, type ExtensionEntry } from "@audit-record/core";
import { checkShape } from "./check/shape.js";
import { change, type RegistryChange } from "./diff/change.js";
import { diffEntry } from "./diff/entry.js";
import { invalidRegistry } from "./load.js";
import { patternFault } from "./pattern/backtracking.js";
import { type EntryProblem, type Fault, fault } from "./problem.js";
import { readEntries } from "./read.js";

/**
 * Compares two directories of entries. A change is `breaking` if a record that is valid under the old entries could be
 * refused under the new. A new optional field is not, although an old record might have used its name unregistered.
 *
 * @throws AuditRecordError `invalid-registry` if an entry is too malformed to compare, or `unreadable-input`.
 * @example
 * ```ts
 * const changes = await diffRegistries("./released", "./proposed");
 * if (changes.some(({ breaking }) => breaking)) process.exitCode = 1;
 * ```
 */
export async function diffRegistries(oldDirectory: string, newDirectory: string): Promise<RegistryChange[]> {
  const [old, now] = [await readComparable(oldDirectory), await readComparable(newDirectory)];
  // Against the wrong directory, every entry would count as new, and so as harmless.
  if (old.size === 0 && (await readdir(oldDirectory)).some((name) => !name.startsWith("."))) {
    const message = `${oldDirectory} holds no *.json entries. Name the directory that does, or an empty one.`;
    throw new AuditRecordError("invalid-registry", message);
  }
  return [...new Set([...old.keys(), ...now.keys()])].sort().flatMap((type) => {
    const [before, after] = [old.get(type), now.get(type)];
    const changes =
      before && after
        ? diffEntry(before, after)
        : [change([], !after, `The entry was ${after ? "added" : "removed"}.`)];
    return changes.map((each) => ({ type, ...each }));
  });
}

// Not the whole check: a change that breaks old records often breaks the entry's examples too, and must still be named.
async function readComparable(directory: string): Promise<Map<string, ExtensionEntry>> {
  const entries = new Map<string, ExtensionEntry>();
  const problems: EntryProblem[] = [];
  for (const read of await readEntries(directory)) {
    const faults = "fault" in read ? [read.fault] : obstacles(read.value, entries);
    for (const each of faults) problems.push({ file: read.file, ...each });
    if ("fault" in read || faults.length > 0) continue;
    const entry = read.value as ExtensionEntry;
    entries.set(entry["x-registration"].type, entry);
  }
  if (problems.length > 0) throw invalidRegistry(directory, problems);
  return entries;
}

function obstacles(value: unknown, earlier: Map<string, ExtensionEntry>): Fault[] {
  const faults = checkShape(value);
  if (faults.length > 0) return faults;
  const { properties, "x-registration": registration } = value as ExtensionEntry;
  if (earlier.has(registration.type)) {
    return [fault(["x-registration", "type"], "Another file has the same type id.", "Remove one of the two.")];
  }
  return Object.entries(properties).flatMap(([name, { pattern, maxLength }]) => {
    const unfit = pattern === undefined ? undefined : patternFault(pattern, maxLength);
    const fix = '"audit-record registry check" says how to mend it.';
    return unfit ? [fault(["properties", name, "pattern"], `The pattern ${unfit}.`, fix)] : [];
  });
}
