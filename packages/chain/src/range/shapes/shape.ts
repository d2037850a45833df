import {
  compileFieldRule,
  decodeJson,
  type ExtensionRules,
  type FieldKeywords,
  type FieldRule,
  type OutcomeBinding,
  RECORD_FIELDS,
} from "@audit-record/core/internal";
import { type Algorithm, digest, digitsOf } from "../../algorithms.js";
import { PRUNED_EVENT_TYPE } from "../../pruning.js";
import { type CheckedRecord, GAP_EVENT_TYPE, type RecordSettings } from "../check-record.js";
import { type Layout, layoutOf } from "./layout.js";
import { type Slot, Template } from "./template.js";
import { tokenPattern, tokenValue } from "./tokens.js";

const NO_FINDINGS: readonly never[] = [];
const CAPTURED_FIELDS = ["event_id", "event_type", "occurred_at", "outcome"];
const checkPreviousHash = compileFieldRule(RECORD_FIELDS.previous_hash as FieldKeywords);

/**
 * The keys, order and spacing of a record that the general path found faultless. Another record that differs from it
 * only in its values needs no parsing or sorting: one pattern, built from the registry, checks most of the values.
 * Rules about which fields are present need no check, since every record of a shape has the same fields.
 */
export class Shape {
  readonly pattern: RegExp;
  private readonly template: Template;
  private readonly algorithm: Algorithm;
  private readonly types: readonly string[];
  private readonly groups: Record<"hash" | "previous" | "id" | "type" | "time" | "outcome", number>;
  /** What the pattern cannot say. */
  private readonly checks: { group: number; check: FieldRule }[];
  private readonly bindings: { group: number; binding: OutcomeBinding }[];

  constructor(line: Layout, canonical: string, { rules, algorithm }: RecordSettings) {
    const types = Object.keys(decodeJson<{ extensions: object }>(canonical).extensions).sort();
    const eventTypes = types.flatMap((type) => [...(rules.get(type) as ExtensionRules).eventTypes]);
    const coreFields = coreFieldsWith(
      eventTypes.filter((each) => each !== GAP_EVENT_TYPE && each !== PRUNED_EVENT_TYPE),
    );
    // Stepped over unread, since `accept` compares it with a digest. A counted repeat would be compiled to a loop.
    const anyHash = `"${"[^]".repeat(digitsOf(algorithm))}"`;
    const inexact: { path: string[]; check: FieldRule }[] = [];
    const bound: { path: string[]; binding: OutcomeBinding }[] = [];

    const template = new Template(line, layoutOf(canonical), (path): Slot => {
      const [field = "", type = "", name = ""] = path;
      if (field === "event_hash") return { source: anyHash, capture: true };
      if (field === "previous_hash") return { source: `${anyHash}|null`, capture: true };
      const own = field === "extensions" ? rules.get(type) : undefined;
      const keywords = (own === undefined ? coreFields[field] : own.fields.get(name)?.keywords) as FieldKeywords;
      const { source, exact } = tokenPattern(keywords);
      const bindings = own?.bindings.filter((binding) => binding.field === name) ?? [];
      if (!exact) inexact.push({ path, check: own?.fields.get(name)?.check ?? compileFieldRule(keywords) });
      for (const binding of bindings) bound.push({ path, binding });
      return { source, capture: !exact || bindings.length > 0 || CAPTURED_FIELDS.includes(field) };
    });

    this.pattern = template.pattern;
    this.template = template;
    this.algorithm = algorithm;
    this.types = types;
    this.groups = {
      hash: template.groupOf("event_hash"),
      previous: template.groupOf("previous_hash"),
      id: template.groupOf("event_id"),
      type: template.groupOf("event_type"),
      time: template.groupOf("occurred_at"),
      outcome: template.groupOf("outcome"),
    };
    this.checks = inexact.map(({ path, check }) => ({ group: template.groupOf(...path), check }));
    this.bindings = bound.map(({ path, binding }) => ({ group: template.groupOf(...path), binding }));
  }

  /**
   * The record that `pattern` matched, if it is certainly faultless.
   *
   * @param likelyPrevious - Any real digest. A `previous_hash` that equals it is known to be well-formed.
   */
  accept(match: RegExpExecArray, likelyPrevious: string | null): CheckedRecord | undefined {
    const { groups } = this;
    for (const { group, check } of this.checks) if (check(valueAt(match, group)) !== undefined) return undefined;
    for (const { group, binding } of this.bindings) {
      const outcome = valueAt(match, groups.outcome);
      if (binding.conflict(valueAt(match, group), outcome, this.types.length)) return undefined;
    }
    let previous = hashAt(match, groups.previous);
    if (previous === likelyPrevious) previous = likelyPrevious;
    else if (checkPreviousHash(previous) !== undefined) return undefined;

    const canonical = this.template.canonicalForm(match);
    const hash = digest(this.algorithm, canonical);
    if (hash !== hashAt(match, groups.hash)) return undefined;
    return {
      previous,
      hash,
      eventId: valueAt(match, groups.id) as string,
      eventType: valueAt(match, groups.type) as string,
      time: valueAt(match, groups.time) as string,
      types: this.types,
      canonical,
      findings: NO_FINDINGS,
    };
  }
}

function coreFieldsWith(eventTypes: string[]): Record<string, FieldKeywords> {
  return { ...RECORD_FIELDS, event_type: { ...(RECORD_FIELDS.event_type as FieldKeywords), enum: eventTypes } };
}

function valueAt(match: RegExpExecArray, group: number): unknown {
  return tokenValue(match[group] as string);
}

function hashAt(match: RegExpExecArray, group: number): string | null {
  const token = match[group] as string;
  return token === "null" ? null : token.slice(1, -1);
}
