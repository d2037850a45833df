import { type Finding, finding } from "./findings.js";
import type { ExtensionEntry } from "./generated/entry.js";
import { isObject, type JsonObject } from "./parse.js";
import { describePath, quote } from "./printable.js";
import { type ExtensionRules, type Rules, rulesOf } from "./rules.js";
import { normalizeString } from "./strings.js";

const PRINTABLE_ASCII = /^[ -~]*$/;

/** Checks a record's extensions against their registrations (§2.2). A value must be valid as stored and as hashed. */
export function validateExtensions(stored: JsonObject, normalized: JsonObject, rules: Rules): Finding[] {
  if (!isObject(stored.extensions)) return [];
  const findings: Finding[] = [];
  const types = Object.keys(stored.extensions);
  let conflict: Finding | undefined;
  for (const type of types) {
    const typeRules = rules.get(type);
    const data = stored.extensions[type];
    const path = ["extensions", type];
    if (typeRules === undefined) {
      const message = `The extension ${quote(type)} is not among those that this check knows. Install its package and pass it in \`extensions\`, or check only the hashes and links with \`integrityOnly\`.`;
      findings.push(finding("unregistered-extension", message, path));
    } else if (!isObject(data)) {
      findings.push(finding("invalid-extension", `${type} must be an object, but is ${quote(data)}.`, path));
    } else {
      const hashed = (normalized.extensions as JsonObject)[type] as JsonObject;
      validateData(type, data, hashed, typeRules, findings);
      conflict ??= findOutcomeConflict(type, data, hashed, typeRules, stored.outcome, types.length);
    }
  }
  if (conflict !== undefined) findings.push(conflict);
  if (isUnlistedEventType(normalized.event_type, types, rules)) {
    const message = `No extension on this record lists the event type ${quote(normalized.event_type)}.`;
    findings.push(finding("unregistered-event-type", message, ["event_type"]));
  }
  return findings;
}

/** Whether a verifier would accept this as one extension's data. The generated `is…` functions call it. */
export function isValidData(entry: ExtensionEntry, data: unknown): boolean {
  if (!isObject(data)) return false;
  const rules = rulesOf(entry);
  // A program may leave an optional field undefined, which JSON writes as absent.
  const stored = Object.entries(data).filter(([name, value]) => value !== undefined || !rules.fields.has(name));
  const hashed = stored.map(([name, value]) => [name, typeof value === "string" ? normalizeString(value) : value]);
  // A string that cannot be normalised has become an object, so it is refused here along with numbers and arrays.
  if (!hashed.every(([, value]) => value === null || typeof value === "string" || typeof value === "boolean"))
    return false;
  const findings: Finding[] = [];
  validateData(entry["x-registration"].type, Object.fromEntries(stored), Object.fromEntries(hashed), rules, findings);
  return findings.every(({ severity }) => severity !== "error");
}

/** Adds a finding for each field that is missing, invalid or unregistered. `hashed` is `data` once normalised. */
function validateData(
  type: string,
  data: JsonObject,
  hashed: JsonObject,
  typeRules: ExtensionRules,
  findings: Finding[],
): void {
  const report = (code: "invalid-extension" | "unregistered-field", name: string, problem: string): void => {
    const path = ["extensions", type, name];
    findings.push(finding(code, `${describePath(path)} ${problem}.`, path));
  };
  for (const name of typeRules.required) {
    if (!Object.hasOwn(data, name)) report("invalid-extension", name, "is required, but is missing");
  }
  for (const { field, needed } of typeRules.dependencies) {
    if (Object.hasOwn(data, field) && !Object.hasOwn(data, needed) && !typeRules.required.includes(needed)) {
      report("invalid-extension", needed, `is required with ${quote(field)}, but is missing`);
    }
  }
  for (const name of Object.keys(data)) {
    const value = data[name];
    const check = typeRules.fields.get(name)?.check;
    if (check !== undefined) {
      const expected = check(value) ?? (hashed[name] === value ? undefined : check(hashed[name]));
      if (expected !== undefined) report("invalid-extension", name, `must be ${expected}, but is ${quote(value)}`);
    } else if (!PRINTABLE_ASCII.test(name)) {
      report("invalid-extension", name, "has a name that is not printable ASCII");
    } else if (isObject(value)) {
      report("invalid-extension", name, "must be a string, a boolean or null, but is an object");
    } else {
      report("unregistered-field", name, "is not in the extension's registration. It is hashed, but not checked");
    }
  }
}

function findOutcomeConflict(
  type: string,
  data: JsonObject,
  hashed: JsonObject,
  { bindings, fields }: ExtensionRules,
  outcome: unknown,
  extensionCount: number,
): Finding | undefined {
  for (const binding of bindings) {
    if (!Object.hasOwn(data, binding.field)) continue;
    // An invalid value is reported by `validateData`, and not again as a conflict.
    if (fields.get(binding.field)?.check(data[binding.field]) !== undefined) continue;
    const value = hashed[binding.field];
    const expectedOutcomes = binding.conflict(value, outcome, extensionCount);
    if (expectedOutcomes === undefined) continue;
    const message = `The outcome is ${quote(outcome)}, but ${type}.${binding.field} is ${quote(value)}, which goes with ${expectedOutcomes.join(" or ")}.`;
    return finding("outcome-conflict", message, ["outcome"]);
  }
  return undefined;
}

// There is no warning if the event type is invalid, or if the record has an unknown extension, which may list it.
function isUnlistedEventType(eventType: unknown, types: string[], rules: Rules): boolean {
  if (typeof eventType !== "string" || eventType === "" || types.length === 0) return false;
  return types.every((type) => rules.get(type)?.eventTypes.has(eventType) === false);
}
