import {
  type ExtensionRules,
  type FieldRule,
  type JsonObject,
  normalizeString,
  validateRecord,
} from "@audit-record/core/internal";
import { type Algorithm, digest } from "../algorithms.js";
import { type CheckedRecord, GAP_EVENT_TYPE, type RecordSettings } from "./check-record.js";
import { layoutOf } from "./layout.js";

type Value = string | boolean | null;

// Each value has two groups. The first takes printable ASCII with no escape or outer space, which is its own canonical
// form. The second takes any other token. No text fits both, so a failing match never retries in a second way.
const PLAIN = String.raw`[ !#-[\]-~]*`;
const VALUE = String.raw`(?:"(?! )(${PLAIN})(?<! )"|(null|true|false|"${PLAIN}(?:[^ -~]|\\.)[^"\\]*(?:\\.[^"\\]*)*"))`;
const NO_FINDINGS: readonly never[] = [];

/**
 * The keys, order and spacing of a record that the general path found faultless. Another record that differs from it
 * only in its values needs no parsing or sorting: the values are checked, and put into the canonical form's template.
 */
export class Shape {
  readonly pattern: RegExp;
  private readonly algorithm: Algorithm;
  private readonly values: Value[];
  private readonly template: { before: string; slot: number }[];
  private readonly templateEnd: string;
  private readonly core: Record<string, number>;
  private readonly extensions: JsonObject;
  private readonly extensionCount: number;
  private readonly fieldChecks: { slot: number; check: FieldRule }[] = [];
  private readonly bindings: { slot: number; binding: NonNullable<ExtensionRules["binding"]> }[] = [];
  private readonly eventTypes = new Set<Value>();

  constructor(text: string, canonical: string, { rules, algorithm }: RecordSettings) {
    const { scalars, after } = layoutOf(text);
    const slots = new Map(scalars.map(({ path }, slot) => [JSON.stringify(path), slot]));
    const slotOf = (...path: string[]): number => slots.get(JSON.stringify(path)) as number;
    const sorted = layoutOf(canonical);

    this.pattern = new RegExp(`^${scalars.map(({ before }) => literal(before) + VALUE).join("")}${literal(after)}$`);
    this.algorithm = algorithm;
    this.values = scalars.map(() => null);
    this.template = sorted.scalars.map(({ before, path }) => ({ before, slot: slotOf(...path) }));
    this.templateEnd = sorted.after;
    this.core = Object.fromEntries(scalars.flatMap(({ path }, slot) => (path.length === 1 ? [[path[0], slot]] : [])));
    this.extensions = JSON.parse(canonical).extensions;
    this.extensionCount = Object.keys(this.extensions).length;

    for (const [type, data] of Object.entries(this.extensions)) {
      const { fields, binding, eventTypes } = rules.get(type) as ExtensionRules;
      for (const name of Object.keys(data as JsonObject)) {
        const slot = slotOf("extensions", type, name);
        this.fieldChecks.push({ slot, check: fields.get(name)?.check as FieldRule });
        if (binding?.field === name) this.bindings.push({ slot, binding });
      }
      for (const eventType of eventTypes) this.eventTypes.add(eventType);
    }
    this.eventTypes.delete(GAP_EVENT_TYPE);
  }

  /** The record that `pattern` matched, if it is certainly faultless. */
  accept(match: RegExpExecArray): CheckedRecord | undefined {
    const { values, core } = this;
    for (let slot = 0; slot < values.length; slot++) {
      const value = match[2 * slot + 1] ?? normalizedValue(match[2 * slot + 2] as string);
      if (value === undefined) return undefined;
      values[slot] = value;
    }
    const record = {
      event_id: values[core.event_id as number],
      occurred_at: values[core.occurred_at as number],
      principal_id: values[core.principal_id as number],
      event_type: values[core.event_type as number] as Value,
      tool_name: values[core.tool_name as number],
      outcome: values[core.outcome as number],
      extensions: this.extensions,
      previous_hash: values[core.previous_hash as number],
      event_hash: values[core.event_hash as number],
      anchor_witness: core.anchor_witness === undefined ? null : values[core.anchor_witness],
    };
    if (!validateRecord(record) || !this.eventTypes.has(record.event_type)) return undefined;
    for (const { slot, check } of this.fieldChecks) if (check(values[slot]) !== undefined) return undefined;
    for (const { slot, binding } of this.bindings) {
      if (binding.conflict(values[slot], record.outcome, this.extensionCount)) return undefined;
    }

    let canonical = "";
    for (const { before, slot } of this.template) {
      const plain = match[2 * slot + 1];
      canonical += plain === undefined ? before + JSON.stringify(values[slot]) : `${before}"${plain}"`;
    }
    canonical += this.templateEnd;
    const hash = digest(this.algorithm, canonical);
    if (hash !== record.event_hash) return undefined;
    return {
      previous: record.previous_hash as string | null,
      hash,
      eventId: record.event_id as string,
      eventType: record.event_type as string,
      time: record.occurred_at as string,
      canonical,
      findings: NO_FINDINGS,
    };
  }
}

function normalizedValue(token: string): Value | undefined {
  if (token === "null") return null;
  if (!token.startsWith('"')) return token === "true";
  try {
    const value: string = token.includes("\\") ? JSON.parse(token) : token.slice(1, -1);
    return normalizeString(value) === value ? value : undefined;
  } catch {
    return undefined;
  }
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
