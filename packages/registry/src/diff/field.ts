import { compileFieldRule, type FieldSchema, quote } from "@audit-record/core/internal";
import { matchesAllOf } from "../pattern/inclusion.js";
import { type Change, change } from "./change.js";

/** How the values that one field allows have changed. */
export function diffField(name: string, before: FieldSchema, after: FieldSchema): Change[] {
  const at = (...keys: string[]): string[] => ["properties", name, ...keys];
  const [allowed, allows] = [allowsValue(before), allowsValue(after)];
  const changes: Change[] = [];
  for (const value of new Set([null, true, false, ...(before.enum ?? []), ...(after.enum ?? [])])) {
    if (allowed(value) === allows(value)) continue;
    const breaking = allowed(value);
    changes.push(
      change(at(), breaking, `${quote(value)} is ${breaking ? "no longer" : "now"} a value of ${quote(name)}.`),
    );
  }

  // The loop above has tried every value of a field that was closed, so no keyword can break such a field further.
  const wasOpen = isOpen(before);
  if (wasOpen !== isOpen(after)) {
    changes.push(change(at(), wasOpen, `${quote(name)} ${wasOpen ? "no longer" : "now"} takes unlisted strings.`));
  }
  const limit = (keyword: "minLength" | "maxLength" | "format" | "pattern", isLooser: () => boolean): void => {
    const [old, now] = [before[keyword], after[keyword]];
    if (old === now) return;
    const breaking = wasOpen && now !== undefined && !isLooser();
    const how =
      old === undefined ? "added" : now === undefined ? "removed" : `changed from ${quote(old)} to ${quote(now)}`;
    const harm = breaking ? ", and may refuse a value that was valid" : "";
    changes.push(change(at(keyword), breaking, `The ${keyword} of ${quote(name)} was ${how}${harm}.`));
  };
  limit("minLength", () => (after.minLength ?? 0) <= (before.minLength ?? 0));
  // The contract's cap does not excuse a new maximum: that applies after trimming, and this applies before it too.
  limit("maxLength", () => (after.maxLength ?? 0) >= (before.maxLength ?? Number.POSITIVE_INFINITY));
  limit("format", () => false);
  limit("pattern", () => matchesAllOf(after.pattern ?? "", before.pattern ?? ""));
  return changes;
}

/** Whether a field takes strings that it does not list. */
export function isOpen(schema: FieldSchema): boolean {
  return schema.enum === undefined && [schema.type].flat().includes("string");
}

export function allowsValue(schema: FieldSchema): (value: unknown) => boolean {
  const rule = compileFieldRule(schema);
  return (value) => rule(value) === undefined;
}
