// Maps records on to the class API Activity of the Open Cybersecurity Schema Framework (https://schema.ocsf.io).
import type { SeenRecord } from "@audit-record/chain";
import type { AuditRecord } from "@audit-record/core";
import { printable } from "@audit-record/core/internal";
import { member } from "../display.js";
import type { RecordFormat } from "./format.js";
import { parseInstant } from "./time.js";

const OCSF_VERSION = "1.8.0";
const CLASS_UID = 6003;
const READ = 2;
const OTHER = 99;
const STATUS = {
  success: { status_id: 1, status: "Success" },
  failure: { status_id: 2, status: "Failure" },
};
const SEVERITY = {
  informational: { severity_id: 1, severity: "Informational" },
  low: { severity_id: 2, severity: "Low" },
  medium: { severity_id: 3, severity: "Medium" },
  high: { severity_id: 4, severity: "High" },
};
// OCSF requires some values that a record lacks, or that a damaged one has lost.
const UNKNOWN = "unknown";
// A record does not say whether a tool creates, updates or deletes, so only these have an activity of OCSF's own.
const READING_EVENTS = ["resource_read", "prompt_get"];
// The proxy records a call or a session that ended badly as allowed, with one of these dispositions.
const BAD_ENDING = /^(?:tool_error|protocol_error|cancelled|unanswered|http \d+|exit [1-9]\d*|signal \w+|not started)$/;

/** Formats records as OCSF events, one to a line. A record that cannot be read has no event. */
export function ocsfFormat(productVersion: string): RecordFormat {
  return {
    add: (seen) => (seen.value ? `${printable(JSON.stringify(eventOf(seen, seen.value, productVersion)))}\n` : ""),
    end: () => "",
  };
}

function eventOf({ record, findings }: SeenRecord, value: AuditRecord, productVersion: string): object {
  const governance = member(value.extensions, "caller-governance");
  const eventType = textOf(value.event_type) ?? UNKNOWN;
  const principal = textOf(value.principal_id) ?? UNKNOWN;
  const session = textOf(member(governance, "session_id"));
  const disposition = textOf(member(governance, "output_disposition"));
  const activity_id = READING_EVENTS.includes(eventType) ? READ : OTHER;
  const activity_name = activity_id === READ ? "Read" : eventType;
  const status = statusOf(textOf(value.outcome), disposition);
  const errors = findings.filter(({ severity }) => severity === "error").map(({ code }) => code);

  let severity = status === STATUS.failure ? SEVERITY.low : SEVERITY.informational;
  const isGap = findings.some(({ code }) => code === "recorded-gap");
  if (isGap || member(governance, "flagged") === true) severity = SEVERITY.medium;
  if (errors.length > 0) severity = SEVERITY.high;

  return {
    category_uid: 6,
    category_name: "Application Activity",
    class_uid: CLASS_UID,
    class_name: "API Activity",
    activity_id,
    activity_name,
    type_uid: CLASS_UID * 100 + activity_id,
    time: parseInstant(value.occurred_at) ?? 0,
    ...severity,
    ...status,
    status_code: textOf(value.outcome),
    status_detail: disposition,
    metadata: {
      version: OCSF_VERSION,
      product: { name: "audit-record", vendor_name: "audit-record", version: productVersion },
      uid: textOf(value.event_id),
      event_code: eventType,
      original_time: textOf(value.occurred_at),
      sequence: record,
    },
    actor: { user: { uid: principal, name: principal }, session: session && { uid: session } },
    api: { operation: textOf(value.tool_name) ?? eventType },
    src_endpoint: { name: UNKNOWN },
    resources: sourcesOf(governance)?.map((name) => ({ name })),
    // OCSF's own integrity fields are hashes of the event, and ours are hashes of the record.
    unmapped: {
      event_hash: value.event_hash,
      previous_hash: value.previous_hash,
      tool_name: value.tool_name,
      extensions: value.extensions,
      errors: errors.length > 0 ? [...new Set(errors)] : undefined,
    },
  };
}

function statusOf(outcome: string | undefined, disposition = ""): { status_id: number; status: string } {
  if (outcome === "denied" || outcome === "error" || BAD_ENDING.test(disposition)) return STATUS.failure;
  return outcome === "allowed" ? STATUS.success : { status_id: OTHER, status: outcome ?? UNKNOWN };
}

/** The members of `sources_touched`, which a record holds as the JSON text of a list. */
function sourcesOf(governance: unknown): string[] | undefined {
  try {
    const sources: unknown = JSON.parse(textOf(member(governance, "sources_touched")) ?? "null");
    return Array.isArray(sources) ? sources.flatMap((source) => textOf(source) ?? []) : undefined;
  } catch {
    return undefined;
  }
}

/** A value that is text. In a record that does not conform, a field may have any type. */
function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
