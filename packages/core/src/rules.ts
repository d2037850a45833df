import { AuditRecordError } from "./errors.js";
import type { Extension } from "./extension.js";
import { compileFieldRule, type FieldKeywords, type FieldRule } from "./field-rule.js";
import { FORMATS, type Format } from "./formats.js";
import type { ExtensionEntry } from "./generated/entry.js";
import { compileBinding, type OutcomeBinding } from "./outcome-binding.js";
import { isObject, type JsonObject } from "./parse.js";
import { quote } from "./printable.js";

/** What one registry entry demands. It uses maps, because a field may have a name such as `constructor`. */
export interface ExtensionRules {
  fields: ReadonlyMap<string, { keywords: FieldKeywords; check: FieldRule; encode: Format["encode"] }>;
  required: readonly string[];
  eventTypes: ReadonlySet<string>;
  binding: OutcomeBinding | undefined;
}

/** The rules of each accepted extension, by type id. */
export type Rules = ReadonlyMap<string, ExtensionRules>;

const rulesByEntry = new WeakMap<ExtensionEntry, ExtensionRules>();

/** Prepares extensions for validating records. */
export function compileRules(extensions: readonly Extension[]): Rules {
  if (!Array.isArray(extensions) || !extensions.every((extension) => isObject(extension?.entry))) {
    throw new AuditRecordError("invalid-option", "`extensions` must list what the extension packages export.");
  }
  const rules = new Map<string, ExtensionRules>();
  for (const { type, entry } of extensions) {
    const typeRules = rulesOf(entry);
    if ((rules.get(type) ?? typeRules) !== typeRules) {
      throw new AuditRecordError("invalid-option", `Two different extensions have the type id ${quote(type)}.`);
    }
    rules.set(type, typeRules);
  }
  return rules;
}

/** Keeps the registered fields that have valid values. A consumer must treat all others as absent (§2.2). */
export function readTolerantly(entry: ExtensionEntry, data: unknown): JsonObject | undefined {
  if (!isObject(data)) return undefined;
  const { fields } = rulesOf(entry);
  return Object.fromEntries(
    Object.entries(data).filter(([name, value]) => fields.has(name) && fields.get(name)?.check(value) === undefined),
  );
}

/** The rules of one entry. They are compiled on first use, and then kept. */
export function rulesOf(entry: ExtensionEntry): ExtensionRules {
  let rules = rulesByEntry.get(entry);
  if (rules === undefined) {
    const { eventTypes, outcomeBinding } = entry["x-registration"];
    const schemas = Object.entries(entry.properties) as [string, FieldKeywords][];
    rules = {
      fields: new Map(
        schemas.map(([name, schema]) => [
          name,
          { keywords: schema, check: compileFieldRule(schema), encode: schema.format && FORMATS[schema.format].encode },
        ]),
      ),
      required: entry.required ?? [],
      eventTypes: new Set(Object.keys(eventTypes)),
      binding: outcomeBinding && compileBinding(outcomeBinding),
    };
    rulesByEntry.set(entry, rules);
  }
  return rules;
}
