import { sealRecord, verifyChain } from "@audit-record/chain";
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { referenceRoot, signed } from "./reference.js";

export const ORIGIN = "example.org/trail";
const extensions = [callerGovernance];

/** Sealed lines e1, e2, …; `change` may override each record's fields. */
export function makeLines(count, change = (_position) => ({}), algorithm = undefined) {
  let previous_hash = null;
  return Array.from({ length: count }, (_, index) => {
    const fields = {
      event_id: `e${index + 1}`,
      occurred_at: new Date(Date.UTC(2026, 5, 1, 0, 0, index)).toISOString(),
      principal_id: `principal-${index + 1}`,
      event_type: "tool_call",
      tool_name: "search",
      outcome: "allowed",
      extensions: { "caller-governance": { purpose_declared: "café" } },
      previous_hash,
      ...change(index + 1),
    };
    const record = sealRecord(fields, { extensions, algorithm });
    previous_hash = record.event_hash;
    return JSON.stringify(record);
  });
}

export const hashesOf = (lines) => lines.map((line) => JSON.parse(line).event_hash);

export const verifierOf =
  (lines, options = {}) =>
  (observers) =>
    verifyChain(lines, { extensions, ...options, ...observers });

export const referenceCheckpoint = (lines, signingKey) =>
  signed(`${ORIGIN}\n${lines.length}\n${referenceRoot(hashesOf(lines))}\n`, signingKey);

export const manifestFor = (chain_algorithm) =>
  JSON.stringify({
    storage_mechanism: "write-once media",
    chain_algorithm,
    canonical_form_version: "audit-record-contract/1",
    verification_procedure_ref: "https://example.org/verifier",
  });
