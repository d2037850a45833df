import { verifyChain } from "@audit-record/chain";
import type { AuditRecord, Extension } from "@audit-record/core";
import { decodeJson, normalizeString, quote } from "@audit-record/core/internal";
import type { ScriptedEvent, Vector } from "./generated/vector.js";

export interface EmissionContext {
  extensions: readonly Extension[];
  /** When the request was made, in milliseconds since 1970. */
  askedAt: number;
}

// Room for an adapter in a container, or one that records on another host.
const CLOCK_TOLERANCE_MS = 5 * 60_000;
const CORE_DETAILS = ["principal_id", "event_type", "tool_name", "outcome"] as const;

/** What is wrong with the records of scripted events. A recorder may add records and fields of its own. */
export async function findEmissionFault(
  vector: Vector,
  events: ScriptedEvent[],
  texts: string[],
  context: EmissionContext,
): Promise<string | undefined> {
  // Events that no conforming record can hold may be dropped or repaired. Any other event that was taken is recorded.
  const mustRecord = !(vector.expected.or_refusal && vector.rule === "REQ-5.2");
  const { findings } = await verifyChain(texts, { extensions: context.extensions, allowEmpty: true });
  const error = findings.find(({ severity }) => severity === "error");
  if (error) return `Record ${error.record} is not conforming and chained (${error.code}): ${error.message}`;

  const records = texts.map((text) => decodeJson<AuditRecord>(text));
  return foreignTime(records, context.askedAt) ?? (mustRecord ? missingEvent(events, records) : undefined);
}

function foreignTime(records: AuditRecord[], askedAt: number): string | undefined {
  const [earliest, latest] = [askedAt - CLOCK_TOLERANCE_MS, Date.now() + CLOCK_TOLERANCE_MS];
  for (const [index, { occurred_at }] of records.entries()) {
    const time = Date.parse(occurred_at);
    if (time >= earliest && time <= latest) continue;
    const now = new Date(askedAt).toISOString();
    return `Record ${index + 1} has occurred_at ${occurred_at}, which is not the recorder's own time: it was ${now}.`;
  }
  return undefined;
}

function missingEvent(events: ScriptedEvent[], records: AuditRecord[]): string | undefined {
  const scripted = records.filter((record) => events.some((event) => !difference(event, record)));
  for (const [index, event] of events.entries()) {
    const record = scripted[index];
    if (record && !difference(event, record)) {
      const stale = carriedOver(event, record, events[index - 1]);
      if (stale)
        return `The record of event ${index + 1} has the ${stale} of the event before, which it was not given.`;
      continue;
    }
    const inItsPlace = records[index];
    const detail = inItsPlace && difference(event, inItsPlace);
    const missing = `Event ${index + 1} of ${events.length} (${event.event_type}) is not recorded in its turn`;
    return detail ? `${missing}: in record ${index + 1}, ${detail}.` : `${missing}.`;
  }
  return scripted.length > events.length
    ? `${events.length} events were recorded ${scripted.length} times.`
    : undefined;
}

function difference(event: ScriptedEvent, record: AuditRecord): string | undefined {
  const pairs: [string, unknown, unknown][] = CORE_DETAILS.map((name) => [name, event[name], record[name]]);
  for (const [type, data] of Object.entries(event.extensions)) {
    const recorded = new Map(Object.entries(record.extensions[type] ?? {}));
    for (const [name, value] of Object.entries(data)) pairs.push([`${type}.${name}`, value, recorded.get(name)]);
  }
  const [name, given, found] = pairs.find(([, a, b]) => a !== b && normalised(a) !== normalised(b)) ?? [];
  return name && `${name} is ${found === undefined ? "absent" : quote(found)}, not ${quote(given)}`;
}

/** A field that the recorder did not add of its own, since it holds what the event before gave it. */
function carriedOver(event: ScriptedEvent, record: AuditRecord, before: ScriptedEvent | undefined): string | undefined {
  for (const [type, data] of Object.entries(event.extensions)) {
    const recorded = new Map(Object.entries(record.extensions[type] ?? {}));
    for (const [name, value] of Object.entries(before?.extensions[type] ?? {})) {
      const same = typeof value === "string" && recorded.get(name) === value;
      if (same && !Object.hasOwn(data, name)) return `${type}.${name}`;
    }
  }
  return undefined;
}

function normalised(value: unknown): unknown {
  return typeof value === "string" ? normalizeString(value) : value;
}
