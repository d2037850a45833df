// A trail with every way in which a call or a session can end, written by hand as a proxy and a gate would.
import { makeRecords } from "./sample-trail.js";

const START = Date.parse("2026-06-01T14:02:00Z");

/** Seals events given as `[id, milliseconds after 14:02, type, fields]`. Unknown fields go to caller-governance. */
export function incidentRecords(events) {
  return makeRecords(events.length, (position) => {
    const [event_id, offset, event_type, fields = {}] = events[position - 1];
    const { principal_id = "ann", tool_name = null, outcome = "allowed", sources = ["files"], drift, ...rest } = fields;
    const extensions = {
      "caller-governance": {
        purpose_declared: "tidy notes",
        session_id: "s1",
        sources_touched: JSON.stringify(sources),
        output_disposition: null,
        flagged: null,
        human_actor_id: null,
        ...rest,
      },
      ...(drift && { "runtime-security": drift }),
    };
    const occurred_at = new Date(START + offset).toISOString();
    return { event_id, occurred_at, principal_id, event_type, tool_name, outcome, extensions };
  });
}

const write = { tool_name: "write_file" };
const move = { tool_name: "move_file" };
const resource = { sources: ["file:///a.txt", "files"] };
const crm = { principal_id: "bob", session_id: "s2", sources: ["crm"] };
const mail = { session_id: "s3", sources: ["mail"] };
const drift = {
  drift_status: "confirmed",
  severity: "high",
  quarantine_decision: "release",
  policy_id: "example.org/agents@3",
};
const ended = (output_disposition, fields = {}) => ({ ...fields, output_disposition });

export const INCIDENT = incidentRecords([
  ["start1", 0, "session_start", { sources: ["npx"] }],
  ["slow", 1000, "tool_call", write],
  ["quick", 2000, "tool_call", write],
  ["quick.1", 2250, "call_result", ended("tool_error", write)],
  ["read", 3000, "resource_read", resource],
  ["read.1", 3005, "call_result", ended("returned", resource)],
  ["refused", 4000, "tool_call", ended("denied_by_rule", { tool_name: "delete_file", outcome: "denied" })],
  ["approved", 5000, "tool_call", { ...move, outcome: "deferred" }],
  ["expired", 6000, "tool_call", { ...move, outcome: "deferred" }],
  ["approved.1", 14_000, "call_decision", { ...move, human_actor_id: "carol" }],
  ["approved.1.2", 14_500, "call_result", ended("returned", move)],
  ["change", 20_000, "policy_evaluation", { tool_name: "edit_file", drift }],
  ["watched", 21_000, "tool_call", ended("tool_changed", { tool_name: "edit_file", flagged: true, drift })],
  ["watched.1", 21_001, "call_result", ended("returned", { tool_name: "edit_file" })],
  ["start2", 30_000, "session_start", crm],
  ["crash", 31_000, "tool_call", { ...crm, tool_name: "export" }],
  ["crash.1", 31_040, "call_result", ended("unanswered", { ...crm, tool_name: "export" })],
  ["close2", 31_041, "session_close", ended("signal SIGSEGV", crm)],
  ["expired.1", 56_000, "call_decision", ended("hold_expired", { ...move, outcome: "denied" })],
  ["slow.1", 62_000, "call_result", ended("returned", write)],
  ["close1", 63_000, "session_close", ended("exit 0")],
  // A killed proxy's journal was drained late.
  ["start3", -600_000, "session_start", mail],
  ["late", -590_000, "tool_call", { ...mail, tool_name: "send" }],
]);
