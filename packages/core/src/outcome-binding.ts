import type { ExtensionEntry } from "./generated/entry.js";

/** How one field of an extension limits the record's outcome (§2.1.1). */
export interface Binding {
  field: string;
  /** The outcomes that `value` asks for, if `outcome` conflicts with them. */
  conflict(value: unknown, outcome: unknown, extensionCount: number): readonly string[] | undefined;
}

const LAX_TO_STRICT: readonly unknown[] = ["allowed", "deferred", "denied"];

export function compileBinding(binding: NonNullable<ExtensionEntry["x-registration"]["outcomeBinding"]>): Binding {
  const byValue = new Map<string, readonly string[] | undefined>(Object.entries(binding.values));
  return {
    field: binding.field,
    conflict(value: unknown, outcome: unknown, extensionCount: number): readonly string[] | undefined {
      const strictness = LAX_TO_STRICT.indexOf(outcome);
      // `error` is always legal, and an unknown outcome has a finding of its own.
      if (value === undefined || value === null || strictness === -1) return undefined;
      const bound = byValue.get(String(value)) ?? binding.otherwise;
      if (bound === undefined || (bound as readonly unknown[]).includes(outcome)) return undefined;
      // Another layer on the record may have been stricter than this one.
      const laxer = LAX_TO_STRICT.slice(0, strictness);
      return extensionCount > 1 && bound.some((each) => laxer.includes(each)) ? undefined : bound;
    },
  };
}
