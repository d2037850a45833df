// What the gate's three layers find about a call, and how that is recorded and told to the client.
import { messageOf } from "@audit-record/core/internal";
import type { Policy } from "@audit-record/gate";
import type { GateState } from "@audit-record/gate/internal/state";
import { type Attribution, PASSED, type Verdict } from "../session/events.js";
import type { Fields } from "../wire/fields.js";

/** MCP keeps -32768 to -32000 for itself, so a refusal has a code outside that range. */
const REFUSED = -31001;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;

/** What turns a proxy into a gate. */
export interface GateOptions {
  policy: Policy;
  state: GateState;
  /** The command line with which an operator acts on a held call or a change. */
  command(verb: "approve" | "diff" | "deny", id: string): string;
}

/** A reason to stop a call. */
export interface Objection {
  reason: string;
  /** A sentence for the client. It quotes nothing that the server wrote. */
  message: string;
  /** `error` if the gate could not judge the call. By default `denied`. */
  outcome?: "error" | "deferred";
  /** The command that would resolve it. */
  command?: string;
}

/** What the layers found. The data of each is as `enforce` would record it. */
export interface Findings {
  objection?: Objection | undefined;
  admission?: { readonly clearance_decision: string } | undefined;
  drift?: { readonly quarantine_decision: string } | undefined;
  approver?: string | undefined;
}

/** An attribution with the fields that all of a gate's records have, since §2.2 forbids mixing absent and null. */
export function gated(attribution: Attribution): Attribution {
  return { ...attribution, delegation: attribution.delegation ?? NO_DELEGATION, verdict: PASSED };
}

const NO_DELEGATION = { invokedBy: null, humanActor: null };

/** Says on a record what was found, and what came of it in the policy's mode. */
export function attribute(base: Attribution, findings: Findings, { mode }: Policy): Attribution {
  const { objection, admission, drift, approver } = findings;
  const verdict = verdictOf(objection, mode);
  const extensions: Record<string, object> = {};
  // The registration binds `admitted` to the outcome `allowed`, and `denied` to `denied`. No other record may have them.
  const bound = admission?.clearance_decision === "admitted" ? "allowed" : "denied";
  if (admission && verdict.outcome === bound) extensions["admission-control"] = admission;
  if (drift) extensions["runtime-security"] = verdict.flagged ? { ...drift, quarantine_decision: "release" } : drift;
  const { principal, purpose, server } = base;
  const delegation =
    approver === undefined ? base.delegation : { invokedBy: base.delegation?.invokedBy ?? null, humanActor: approver };
  return { principal, purpose, server, delegation, verdict, extensions: admission || drift ? extensions : undefined };
}

/** The JSON-RPC error that tells a client of a refusal. A numeric id keeps its digits, which a double might not. */
export function refusalOf(request: Fields, { reason, message, command }: Objection, eventId: string): string {
  const id = request.id?.at(-1);
  const numeral = typeof id === "object" && id !== null && JSON_NUMBER.test(id.numeral) ? id.numeral : "null";
  const data = { reason, event_id: eventId, command };
  const error = { code: REFUSED, message: `audit-record gate: ${message}`, data };
  return `{"jsonrpc":"2.0","id":${typeof id === "string" ? JSON.stringify(id) : numeral},"error":${JSON.stringify(error)}}`;
}

/** The objection to whatever the gate cannot judge because its state is unreadable. */
export function stateFailure(error: unknown): Objection {
  const cause = messageOf(error).replace(/\.?$/, ".");
  const remedy =
    "An operator must mend that, or restore the state from a backup. A restart with an empty state also works, but forgets every pin.";
  return { outcome: "error", reason: "gate_state_failed", message: `Its state cannot be used. ${cause} ${remedy}` };
}

function verdictOf(objection: Objection | undefined, mode: Policy["mode"]): Verdict {
  if (!objection) return PASSED;
  const flagged = mode === "watch";
  return { outcome: flagged ? "allowed" : (objection.outcome ?? "denied"), reason: objection.reason, flagged };
}
