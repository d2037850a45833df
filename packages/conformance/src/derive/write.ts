// The vocabulary in which vectors are written. A claim's rule decides its vector's class and level.
import type { Expected, ScriptedEvent, Vector } from "../generated/vector.js";
import { type Draft, formOf, hashOf, type SealingVariant, seal } from "./seal.js";

/** What a vector is about: its id, the number in spec/, and the mistake that it catches. */
export type Claim = readonly [id: string, rule: string, catches: string];

/** A record, or its exact JSON text. */
export type Line = Draft | string;

interface FormOptions {
  /** How the record is spelled in the request. */
  text?: string;
  /** For a record that an implementation may refuse on a ruling, but must never write wrongly. */
  orRefusal?: boolean;
}

export function accepts(claim: Claim, ...records: Line[]): Vector {
  return vector(claim, { op: "verify", records: records.map(textOf) }, { ok: true });
}

export function refuses(claim: Claim, ...records: Line[]): Vector {
  return vector(claim, { op: "verify", records: records.map(textOf) }, { ok: false });
}

/** The verdict on one record, sealed as it stands. */
export function judges(claim: Claim, ok: boolean, record: Draft, variant?: SealingVariant): Vector {
  return (ok ? accepts : refuses)(claim, seal(record, variant));
}

/** One vector for the record's canonical form and one for its hash. */
export function hasForm(claim: Claim, record: Draft, options: FormOptions = {}): Vector[] {
  const text = options.text ?? textOf(record);
  const ok: Expected = options.orRefusal ? { ok: true, or_refusal: true } : { ok: true };
  return [
    vector(under(claim, "canonicalize"), { op: "canonicalize", record: text }, { ...ok, canonical: formOf(record) }),
    vector(under(claim, "hash"), { op: "hash", record: text }, { ...ok, hash: hashOf(record) }),
  ];
}

export function hasNoForm(
  claim: Claim,
  record: Line,
  ops: readonly ("canonicalize" | "hash")[] = ["canonicalize", "hash"],
): Vector[] {
  return ops.map((op) => vector(under(claim, op), { op, record: textOf(record) }, { ok: false }));
}

/** A good record, under all three operations that take one. */
export function isSound(claim: Claim, record: Draft): Vector[] {
  return [...hasForm(claim, record), judges(under(claim, "verify"), true, record)];
}

/** A record with no canonical form, under all three. */
export function isUnsound(claim: Claim, record: Draft): Vector[] {
  return [...hasNoForm(claim, record), judges(under(claim, "verify"), false, record)];
}

export function emits(claim: Claim, events: Draft[], options: Pick<FormOptions, "orRefusal"> = {}): Vector {
  const expected = options.orRefusal ? { ok: true, or_refusal: true } : { ok: true };
  return vector(claim, { op: "emit", events: events as unknown as ScriptedEvent[] }, expected);
}

/** What a recorder would be given to write this record. */
export function eventOf({ principal_id, event_type, tool_name, outcome, extensions }: Draft): Draft {
  return { principal_id, event_type, tool_name, outcome, extensions };
}

export function vector([id, rule, catches]: Claim, request: Vector["request"], expected: Expected): Vector {
  return { id, ...citing(rule), catches, extensions: [], request, expected };
}

export function citing(rule: string): Pick<Vector, "requirement" | "rule" | "level"> {
  const [kind, group] = rule.split(/[-.]/);
  return { requirement: `C-REC-${group}` as Vector["requirement"], rule, level: kind === "REQ" ? "must" : "ruling" };
}

export function under([id, rule, catches]: Claim, part: string): Claim {
  return [`${id}/${part}`, rule, catches];
}

/** Any text as one part of an id. */
export function slug(text: string): string {
  return encodeURIComponent(text).replaceAll("*", "%2A") || "%";
}

export function textOf(line: Line): string {
  return typeof line === "string" ? line : JSON.stringify(line);
}

/** The `position`th record of a plain chain, before it is linked. Its keys are not in canonical order. */
export function plainRecord(extensions: Draft, position = 0): Draft {
  return {
    event_id: `7d1e6c52-90ab-4f3e-8c17-${(0xa000 + position).toString(16).padStart(12, "0")}`,
    occurred_at: new Date(Date.UTC(2026, 2, 14, 9, 26, 53 + position, 589)).toISOString(),
    principal_id: "3b9f0a47-51d2-4e68-b7c3-2a8e4d6f1c05",
    event_type: "tool_call",
    tool_name: "read_ledger",
    outcome: "allowed",
    extensions,
    previous_hash: null,
  };
}
