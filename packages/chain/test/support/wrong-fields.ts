// Compiled by a test, never run. A line marked as an error fails that test if it compiles.
import { callerGovernance } from "@audit-record/ext-caller-governance";
import { sealRecord } from "../../dist/index.js";

const core = {
  event_id: "e1",
  occurred_at: "2026-06-01T00:00:00.000Z",
  principal_id: "alice",
  event_type: "tool_call",
  tool_name: null,
  outcome: "allowed",
  previous_hash: null,
} as const;
const options = { extensions: [callerGovernance] };
const data = { purpose_declared: "p" };

sealRecord({ ...core, extensions: { "caller-governance": { ...data, sources_touched: ["crm"] } } }, options);
// @ts-expect-error
sealRecord({ ...core, extensions: { "caller-governance": { ...data, purpose: "p" } } }, options);
// @ts-expect-error
sealRecord({ ...core, extensions: { "caller-governance": { ...data, flagged: "yes" } } }, options);
// @ts-expect-error
sealRecord({ ...core, extensions: { "caller-governance": {} } }, options);
// @ts-expect-error
sealRecord({ ...core, extensions: { "runtime-security": data } }, options);
// @ts-expect-error
sealRecord({ ...core, outcome: "ok", extensions: { "caller-governance": data } }, options);
