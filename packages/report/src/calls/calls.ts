// Joins each call with its decision and its result.
//
// A follow-up's event_id is that of the record it follows, a dot and a suffix:
//
//   A      tool_call      deferred
//   A.1    call_decision  allowed
//   A.1.2  call_result    returned    (or A.2, if it follows the call itself)
//
// Nothing is paired by time or by nearness, since calls overlap and a journal may be drained late.
import { elapsed, isCall, type TrailEvent } from "./event.js";
import { type BufferLimits, RowBuffer } from "./row-buffer.js";

/** What an evidence store needs to find a record's payload and to check it. */
interface PayloadReference {
  principal_id: string | null;
  extensions: object;
}

/** One call, with what its follow-ups say of it. */
export interface Call {
  /** The position of the call's own record. */
  record: number;
  event_id: string | null;
  event_type: string | null;
  occurred_at: string | null;
  principal_id: string | null;
  session_id: string | null;
  server: string | null;
  tool_name: string | null;
  /** What the call touched besides its server, such as a resource's URI. */
  sources: string[];
  /** The call's outcome or, once a held call is decided, the decision's. */
  outcome: string | null;
  /** Why the call was refused, held or flagged. */
  reason: string | null;
  held: boolean;
  held_ms: number | null;
  approver: string | null;
  flagged: boolean;
  drift: string | null;
  /** How the call ended, or null if the trail does not say. */
  result: string | null;
  /** From the call to its result, including any time that it was held. */
  duration_ms: number | null;
  /** Whether the verifier found an error in any of the call's records. */
  faulty: boolean;
  payloads: { arguments?: PayloadReference; output?: PayloadReference };
}

const FOLLOW_UPS: ReadonlySet<unknown> = new Set(["call_result", "call_decision", "policy_evaluation"]);
const GOOD_RESULTS: ReadonlySet<unknown> = new Set(["returned", "input_required", "task_started"]);
const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7/;
const MAX_FOLLOW_UP_DEPTH = 64;

/** Takes a trail's events in order, and gives each call once. */
export class CallJoiner {
  /** How many results and decisions were left out, because their call is absent or already had one. */
  unpaired = 0;
  readonly #calls: RowBuffer<Call>;
  #hasFollowUps = false;

  constructor(onCall: (call: Call) => void, limits?: BufferLimits) {
    // Another producer's calls are not waited for, so that they stay in order. Our recorder's ids are UUIDv7.
    const isOpen = (call: Call): boolean =>
      lacksResult(call) && (this.#hasFollowUps || UUID_V7.test(call.event_id ?? ""));
    this.#calls = new RowBuffer({ isOpen, onRow: onCall, limits });
  }

  /** How many calls were given with no result before the end of the trail, because too many were waiting for one. */
  get abandoned(): number {
    return this.#calls.abandoned;
  }

  add(event: TrailEvent): void {
    if (isCall(event)) this.#calls.add(event.id, callOf(event));
    else if (FOLLOW_UPS.has(event.type) && !this.#join(event) && event.type !== "policy_evaluation") this.unpaired++;
  }

  /** Gives the calls that are still held. */
  end(): void {
    this.#calls.end();
  }

  #join(event: TrailEvent): boolean {
    const call = this.#callFollowedBy(event.id ?? "");
    const changes = call && (event.type === "call_result" ? resultOf(call, event) : decisionOf(call, event));
    if (!call || !changes) return false;
    this.#hasFollowUps = true;
    this.#calls.update(call.event_id as string, {
      ...changes,
      flagged: call.flagged || event.flagged,
      drift: call.drift ?? event.drift,
      faulty: call.faulty || event.faulty,
    });
    return true;
  }

  #callFollowedBy(id: string): Call | undefined {
    let dot = id.lastIndexOf(".");
    for (let depth = 0; dot > 0 && depth < MAX_FOLLOW_UP_DEPTH; depth++) {
      const call = this.#calls.get(id.slice(0, dot));
      if (call) return call;
      dot = id.lastIndexOf(".", dot - 1);
    }
    return undefined;
  }
}

/** Whether the trail says that the call did not succeed: it was refused, its check failed, or it ended badly. */
export function hasFailed({ outcome, result }: Pick<Call, "outcome" | "result">): boolean {
  return outcome === "denied" || outcome === "error" || (result !== null && !GOOD_RESULTS.has(result));
}

/** Whether the call went ahead or is held, and the trail does not say how it ended. */
export function lacksResult(call: Call): boolean {
  return call.result === null && !hasFailed(call);
}

function callOf(event: TrailEvent): Call {
  return {
    record: event.record,
    event_id: event.id,
    event_type: event.type,
    occurred_at: event.time,
    principal_id: event.principal,
    session_id: event.session,
    server: event.server,
    tool_name: event.tool,
    sources: event.sources,
    outcome: event.outcome,
    reason: reasonOf(event),
    held: event.outcome === "deferred",
    held_ms: null,
    approver: null,
    flagged: event.flagged,
    drift: event.drift,
    result: null,
    duration_ms: null,
    faulty: event.faulty,
    payloads: { arguments: payloadOf(event) },
  };
}

function decisionOf(call: Call, event: TrailEvent): Partial<Call> | undefined {
  if (call.outcome !== "deferred") return undefined;
  return {
    outcome: event.outcome,
    reason: reasonOf(event) ?? call.reason,
    approver: event.person,
    held_ms: elapsed(call.occurred_at, event.time),
  };
}

function resultOf(call: Call, event: TrailEvent): Partial<Call> | undefined {
  if (call.result !== null) return undefined;
  return {
    result: event.disposition,
    duration_ms: elapsed(call.occurred_at, event.time),
    payloads: { ...call.payloads, output: payloadOf(event) },
  };
}

function reasonOf({ outcome, flagged, disposition }: TrailEvent): string | null {
  return outcome !== "allowed" || flagged ? disposition : null;
}

function payloadOf({ principal, evidence }: TrailEvent): PayloadReference | undefined {
  return evidence === undefined ? undefined : { principal_id: principal, extensions: { "call-evidence": evidence } };
}
