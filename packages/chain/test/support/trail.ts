// Seals test trails with no code of ours, so that no expected hash comes from the code under test.
import { createHash } from "node:crypto";
import { admissionControl } from "@audit-record/ext-admission-control";
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { runtimeSecurity } from "@audit-record/ext-runtime-security";

export const extensions = [admissionControl, callerGovernance, runtimeSecurity];

export const RELEASED = {
  drift_status: "none",
  severity: "info",
  quarantine_decision: "release",
  policy_id: "a.org/p@1",
};

export const MANIFEST = {
  storage_mechanism: "write-once media",
  chain_algorithm: "sha-256",
  canonical_form_version: "audit-record-contract/1",
  verification_procedure_ref: "https://example.org/verifier",
};

const PROTECTED = [
  "event_id",
  "event_type",
  "extensions",
  "occurred_at",
  "outcome",
  "previous_hash",
  "principal_id",
  "tool_name",
];

export const hashOf = (text, algorithm = "sha256") => createHash(algorithm).update(text).digest("hex");

export const canonicalOf = (record) => write(Object.fromEntries(PROTECTED.map((field) => [field, record[field]])));

function write(value) {
  if (typeof value === "string") return JSON.stringify(value.normalize("NFC").replace(/^ +| +$/g, ""));
  if (typeof value !== "object" || value === null || Array.isArray(value)) return JSON.stringify(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  keys.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  return `{${keys.map((key) => `${JSON.stringify(key)}:${write(value[key])}`).join(",")}}`;
}

export const seal = (record, algorithm) => ({ ...record, event_hash: hashOf(canonicalOf(record), algorithm) });

/** A sealed chain of `count` records, or of one record for each set of changes to a plain tool call. */
export function chainOf(changes, { prefix = "e", previous = null, from = 0, algorithm } = {}) {
  return (typeof changes === "number" ? Array(changes).fill({}) : changes).map((change, index) => {
    const record = seal(
      {
        event_id: `${prefix}${from + index + 1}`,
        occurred_at: new Date(Date.UTC(2026, 5, 1) + 1000 * (from + index)).toISOString(),
        principal_id: "alice",
        event_type: "tool_call",
        tool_name: "export",
        outcome: "allowed",
        extensions: { "caller-governance": { purpose_declared: "month end" } },
        previous_hash: previous,
        ...change,
      },
      algorithm,
    );
    previous = record.event_hash;
    return record;
  });
}

export const linesOf = (records) =>
  records.map((record) => (typeof record === "string" ? record : JSON.stringify(record)));

export const jsonLines = (records) =>
  linesOf(records)
    .map((line) => `${line}\n`)
    .join("");

/** A report's findings in short: "broken-link/gap@3" is on line 3. */
export const brief = ({ findings }) =>
  findings.map(({ code, kind, line }) => `${code}${kind ? `/${kind}` : ""}${line ? `@${line}` : ""}`);
