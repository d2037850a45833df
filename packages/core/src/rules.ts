import { AuditRecordError } from "./errors.js";
import type { Extension } from "./extension.js";
import { compileFieldRule, type FieldKeywords, type FieldRule } from "./field-rule.js";
import { FORMATS, type Format } from "./formats.js";
import type { ExtensionEntry } from "./generated/entry.js";
import { bindingsOf, compileBinding, type OutcomeBinding } from "./outcome-binding.js";
import { isObject, type JsonObject } from "./parse.js";
import { quote } from "./printable.js";

/** What one registry entry demands. It uses maps, because a field may have a name such as `constructor`. */
export interface ExtensionRules {
  fields: ReadonlyMap<string, { keywords: FieldKeywords; check: FieldRule; encode: Format["encode"] }>;
  required: readonly string[];
  /** Data that has `field` must have `needed` too. */
  dependencies: readonly { field: string; needed: string }[];
  eventTypes: ReadonlySet<string>;
  bindings: readonly OutcomeBinding[];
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
  for (const { type, entry } of extensions.filter(({ supersedes }) => !supersedes)) {
    const typeRules = rulesOf(entry);
    if ((rules.get(type) ?? typeRules) !== typeRules) {
      throw new AuditRecordError("invalid-option", `Two different extensions have the type id ${quote(type)}.`);
    }
    rules.set(type, typeRules);
  }
  for (const { type, entry, supersedes } of extensions) if (supersedes) rules.set(type, rulesOf(entry));
  return rules;
}

/** Whether an extension's rules are not the contract's own, so that other verifiers may refuse its records. */
export function isProvisional({ entry, provisional, supersedes }: Extension): boolean {
  return Boolean(provisional || supersedes) || entry["x-registration"].status === "provisional";
}

/**
 * Keeps the registered fields that have valid values. A consumer must treat all others as absent (§2.2). Each field is
 * judged alone, so one is kept even if a field that it requires is absent.
 */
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
    const { eventTypes } = entry["x-registration"];
    const schemas = Object.entries(entry.properties) as [string, FieldKeywords][];
    rules = {
      fields: new Map(
        schemas.map(([name, schema]) => [
          name,
          { keywords: schema, check: compileFieldRule(schema), encode: schema.format && FORMATS[schema.format].encode },
        ]),
      ),
      required: entry.required ?? [],
      dependencies: Object.entries(entry.dependentRequired ?? {}).flatMap(([field, others = []]) =>
        others.map((needed) => ({ field, needed })),
      ),
      eventTypes: new Set(Object.keys(eventTypes)),
      bindings: bindingsOf(entry).map(compileBinding),
    };
    rulesByEntry.set(entry, rules);
  }
  return rules;
}
