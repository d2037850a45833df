import type { Finding } from "@audit-record/core";
import {
  examineRecord,
  FORMATS,
  finding,
  isObject,
  type JsonObject,
  MAX_STRING_LENGTH,
  normalizeString,
  parseObject,
  pointerTo,
  quote,
  type Rules,
} from "@audit-record/core/internal";
import { type Algorithm, digest } from "../algorithms.js";
import { type MismatchExplainer, WRONG_HASH } from "./mismatch.js";

/** The event type with which a recorder says that it lost events. */
export const GAP_EVENT_TYPE = "audit_gap";

/** What one record says of itself, and what is wrong with it. A field that could not be read is undefined. */
export interface CheckedRecord {
  previous?: string | null;
  /** The stored `event_hash`. */
  hash?: string;
  /** The right `event_hash`, if the stored one is wrong. */
  recomputed?: string;
  eventId?: string;
  eventType?: string;
  time?: string;
  /** The type ids of its extensions, sorted. */
  types?: readonly string[];
  canonical?: string;
  findings: readonly Finding[];
}

export interface RecordSettings {
  rules: Rules;
  algorithm: Algorithm;
  normalizedOnly: boolean;
}

// This limit is longer than any real hash, so a value that was shortened to it can never equal one.
const MAX_HASH_LENGTH = 200;

const IF_NEWER_TYPE = "If the trail is newer than this verifier, an upgrade may know the type.";
const IF_NEWER_WORD = "If the trail is newer than this verifier, upgrade, or pass the newer entry in `extensions`.";

/** What a check needs to know of a record besides its text. */
export interface RecordContext {
  /** The record is from a store of ours, which never writes an extra field or text that is not normalised. */
  fromStore?: boolean;
  /** Looks for the cause of a wrong hash. That costs more than the whole check, so a caller may leave it out. */
  explainer?: MismatchExplainer;
}

/** The general path, which applies every rule about one record. It alone makes findings about records. */
export function checkRecord(text: string, settings: RecordSettings, context: RecordContext = {}): CheckedRecord {
  const parsed = parseObject(text);
  if (!parsed.ok) return { findings: [parsed.finding] };
  const stored = parsed.value;
  const examined = examineRecord(stored, settings.rules);
  if (examined.canonical === undefined) {
    const unhashed = identify(stored, examined.findings);
    // A link with no canonical form names no parent, so it is no sign of a deletion.
    if (examined.findings[0].pointer?.startsWith("/previous_hash")) unhashed.previous = undefined;
    return unhashed;
  }

  const { canonical } = examined;
  let findings = settleNormalization(examined.findings, settings.normalizedOnly || context.fromStore === true);
  if (context.fromStore) findings = refuseAddedFields(findings, stored);
  const extensions = isObject(stored.extensions) ? stored.extensions : {};
  if (findings.length > 0) findings = suggestUpgrade(findings, extensions, settings.rules);
  const checked = identify(examined.normalized, findings);
  checked.types = Object.keys(extensions).sort();
  checked.canonical = canonical;
  const recomputed = digest(settings.algorithm, canonical);
  if (recomputed !== stored.event_hash) {
    checked.recomputed = recomputed;
    const message = context.explainer?.explain(stored, canonical, recomputed) ?? WRONG_HASH;
    findings.unshift(finding("hash-mismatch", message));
  }
  if (checked.eventType === GAP_EVENT_TYPE) {
    const account = /"(lost=[^"\\]{1,200})"/.exec(canonical)?.[1];
    const details = account?.split(" ").map((part) => quote(part).slice(1, -1));
    findings.push(
      finding("recorded-gap", `The recorder says that it lost events${details ? ` (${details.join(" ")})` : ""}.`),
    );
  }
  return checked;
}

function identify(record: JsonObject, findings: Finding[]): CheckedRecord {
  const { previous_hash: previous, event_hash: hash, occurred_at: time } = record;
  return {
    previous: previous === undefined || previous === null ? previous : asHash(previous),
    hash: typeof hash === "string" ? asHash(hash) : undefined,
    eventId: asName(record.event_id),
    eventType: asName(record.event_type),
    time: typeof time === "string" && FORMATS.timestamp.test(time) ? time : undefined,
    findings,
  };
}

function asHash(value: unknown): string {
  return typeof value === "string" && value.length <= MAX_HASH_LENGTH ? value : quote(value);
}

function asName(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" && value.length <= MAX_STRING_LENGTH ? value : undefined;
}

/** A type or a word that this verifier does not know may have been registered since its release. */
function suggestUpgrade(findings: Finding[], extensions: JsonObject, rules: Rules): Finding[] {
  const advice = new Map<string | undefined, string>();
  for (const [type, data] of Object.entries(extensions)) {
    const fields = rules.get(type)?.fields;
    if (fields === undefined) advice.set(pointerTo(["extensions", type]), IF_NEWER_TYPE);
    if (fields === undefined || !isObject(data)) continue;
    for (const [name, value] of Object.entries(data)) {
      const field = fields.get(name);
      // A vocabulary can gain only words that are normalised.
      const isWord = typeof value === "string" && field?.keywords.enum && normalizeString(value) === value;
      if (isWord && field.check(value) !== undefined) advice.set(pointerTo(["extensions", type, name]), IF_NEWER_WORD);
    }
  }
  return findings.map((each) =>
    advice.has(each.pointer) ? { ...each, message: `${each.message} ${advice.get(each.pointer)}` } : each,
  );
}

/** An unprotected field conforms to the contract, but in a store of ours it shows that the store was edited. */
function refuseAddedFields(findings: Finding[], stored: JsonObject): Finding[] {
  const why =
    "This trail's store never writes such a field, so it was added later: by an edit, or by a tool that copied the records.";
  const reserved =
    (stored.anchor_witness ?? null) === null
      ? []
      : [finding("unprotected-field", "No hash covers anchor_witness.", ["anchor_witness"])];
  return [...findings, ...reserved].map((each) =>
    each.code === "unprotected-field" ? { ...each, severity: "error", message: `${each.message} ${why}` } : each,
  );
}

/** Decides how grave it is that text is stored without being normalised. */
function settleNormalization(findings: Finding[], normalizedOnly: boolean): Finding[] {
  if (!findings.some(({ code }) => code === "not-normalized")) return findings;
  if (normalizedOnly) {
    const why = "This trail's writer stores only normalised text, so the record was edited.";
    return findings.map((each) =>
      each.code === "not-normalized" ? { ...each, severity: "error", message: `${each.message} ${why}` } : each,
    );
  }
  // A value that is invalid as stored needs no warning as well.
  const invalid = new Set(findings.filter(({ severity }) => severity === "error").map(({ pointer }) => pointer));
  return findings.filter(({ code, pointer }) => code !== "not-normalized" || !invalid.has(pointer));
}
