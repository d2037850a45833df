import type { BindingSchema, ExtensionEntry } from "./generated/entry.js";

/** How one field of an extension limits the record's outcome (§2.1.1). */
export interface OutcomeBinding {
  field: string;
  /** If the record's outcome conflicts with the field's value, gives the outcomes that the value would allow. */
  conflict(value: unknown, outcome: unknown, extensionCount: number): readonly string[] | undefined;
}

const LAX_TO_STRICT: readonly unknown[] = ["allowed", "deferred", "denied"];

/** Every binding that an entry declares, under either key. */
export function bindingsOf(entry: ExtensionEntry): BindingSchema[] {
  const { outcomeBinding, outcomeBindings = [] } = entry["x-registration"];
  return outcomeBinding === undefined ? outcomeBindings : [outcomeBinding, ...outcomeBindings];
}

/** Turns one binding of a registry entry into a check. */
export function compileBinding(binding: BindingSchema): OutcomeBinding {
  const byValue = new Map<string, readonly string[] | undefined>(Object.entries(binding.values));
  return {
    field: binding.field,
    conflict(value: unknown, outcome: unknown, extensionCount: number): readonly string[] | undefined {
      const strictness = LAX_TO_STRICT.indexOf(outcome);
      // The outcome `error` is always allowed, and an unknown outcome is reported as an invalid core field.
      if (value === undefined || value === null || strictness === -1) return undefined;
      const expected = byValue.get(String(value)) ?? binding.otherwise;
      if (expected === undefined || (expected as readonly unknown[]).includes(outcome)) return undefined;
      // With several extensions the strictest decides, so the outcome may be stricter than this one asks for.
      const laxer = LAX_TO_STRICT.slice(0, strictness);
      return extensionCount > 1 && expected.some((each) => laxer.includes(each)) ? undefined : expected;
    },
  };
}
