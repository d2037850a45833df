import { isDeepStrictEqual } from "node:util";
import type { ExtensionEntry } from "@audit-record/core";
import { type BindingSchema, bindingsOf, compileBinding, quote } from "@audit-record/core/internal";
import { type Change, change } from "./change.js";
import { allowsValue, isOpen } from "./field.js";

const OUTCOMES = ["allowed", "denied", "deferred"];
const UNLISTED = Symbol("any other value");

/** Asks the verifier's own rule about every value that an old record could hold, with every outcome. */
export function diffBindings(before: ExtensionEntry, after: ExtensionEntry): Change[] {
  const [old, now] = [bindingsOf(before), bindingsOf(after)];
  if (isDeepStrictEqual(old, now)) return [];
  const isList = [before, after].some((entry) => entry["x-registration"].outcomeBindings !== undefined);
  const path = ["x-registration", isList ? "outcomeBindings" : "outcomeBinding"];
  if (now.length === 0) return [change(path, false, "The outcome binding was removed.")];

  const harms = [...new Set(now.map(({ field }) => field))].flatMap((field) => {
    // A binding on another field says nothing about what went with this field's values.
    const onField = (bindings: BindingSchema[]): BindingSchema[] => bindings.filter((each) => each.field === field);
    const [wasLegal, isLegal] = [legality(onField(old)), legality(onField(now))];
    const listed = onField([...old, ...now]).flatMap(({ values }) => Object.keys(values));
    return oldValues(before, field, listed).flatMap((value) => {
      const lost = OUTCOMES.filter((outcome) =>
        [1, 2].some((count) => wasLegal(value, outcome, count) && !isLegal(value, outcome, count)),
      );
      const shown = value === UNLISTED ? "an unlisted value" : quote(value);
      const message = `${quote(field)} with ${shown} no longer goes with the outcome ${lost.join(" or ")}.`;
      return lost.length === 0 ? [] : [change(path, true, message)];
    });
  });
  return harms.length > 0
    ? harms
    : [change(path, false, "The outcome binding changed, but binds no old value more tightly.")];
}

function oldValues(before: ExtensionEntry, field: string, listed: string[]): unknown[] {
  const schema = Object.hasOwn(before.properties, field) ? before.properties[field] : undefined;
  if (schema === undefined) return [];
  const named = [...new Set([true, false, ...(schema.enum ?? []), ...listed])].filter(allowsValue(schema));
  return isOpen(schema) ? [...named, UNLISTED] : named;
}

function legality(bindings: BindingSchema[]): (value: unknown, outcome: string, extensionCount: number) => boolean {
  const checks = bindings.map(compileBinding);
  // No entry can list a value with a control character in it.
  return (value, outcome, count) =>
    checks.every((check) => check.conflict(value === UNLISTED ? "\0" : value, outcome, count) === undefined);
}
