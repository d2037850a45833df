import { isDeepStrictEqual } from "node:util";
import type { ExtensionEntry } from "@audit-record/core";
import { compileRules, quote } from "@audit-record/core/internal";
import { type Change, change } from "./change.js";
import { allowsValue, isOpen } from "./field.js";

const PATH = ["x-registration", "outcomeBinding"];
const OUTCOMES = ["allowed", "denied", "deferred"];
const UNLISTED = Symbol("any other value");

/** Asks the verifier's own rule about every value that an old record could hold, with every outcome. */
export function diffBinding(before: ExtensionEntry, after: ExtensionEntry): Change[] {
  const [old, now] = [before["x-registration"].outcomeBinding, after["x-registration"].outcomeBinding];
  if (isDeepStrictEqual(old, now)) return [];
  if (now === undefined) return [change(PATH, false, "The outcome binding was removed.")];

  // A binding on another field says nothing about what went with this field's values.
  const wasLegal = old?.field === now.field ? legality(before) : (): boolean => true;
  const isLegal = legality(after);
  const listed = Object.keys({ ...old?.values, ...now.values });
  const changes = oldValues(before, now.field, listed).flatMap((value) => {
    const lost = OUTCOMES.filter((outcome) =>
      [1, 2].some((count) => wasLegal(value, outcome, count) && !isLegal(value, outcome, count)),
    );
    const shown = value === UNLISTED ? "an unlisted value" : quote(value);
    const message = `${quote(now.field)} with ${shown} no longer goes with the outcome ${lost.join(" or ")}.`;
    return lost.length === 0 ? [] : [change(PATH, true, message)];
  });
  return changes.length > 0
    ? changes
    : [change(PATH, false, "The outcome binding changed, but binds no old value more tightly.")];
}

function oldValues(before: ExtensionEntry, field: string, listed: string[]): unknown[] {
  const schema = Object.hasOwn(before.properties, field) ? before.properties[field] : undefined;
  if (schema === undefined) return [];
  const named = [...new Set([true, false, ...(schema.enum ?? []), ...listed])].filter(allowsValue(schema));
  return isOpen(schema) ? [...named, UNLISTED] : named;
}

function legality(entry: ExtensionEntry): (value: unknown, outcome: string, extensionCount: number) => boolean {
  const binding = compileRules([{ type: "entry", entry }]).get("entry")?.binding;
  // No entry can list a value with a control character in it.
  return (value, outcome, count) => binding?.conflict(value === UNLISTED ? "\0" : value, outcome, count) === undefined;
}
