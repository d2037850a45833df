// The form of every event that the proxy and the wrapper record.
import { createHash } from "node:crypto";
import { userInfo } from "node:os";
import type { RecorderEvent } from "@audit-record/recorder";
import type { Disposition, Target } from "./messages.js";

export const DEFAULT_PURPOSE = "not declared";

/** Who did something, why, and on which server. */
export interface Attribution {
  principal: string;
  purpose: string;
  server: string;
  /** The parties to a delegated call. A producer gives this for all of its events or for none. */
  delegation?: { invokedBy: string | null; humanActor: string | null } | undefined;
  /** Data of extensions other than caller-governance. */
  extensions?: object | undefined;
}

/** A call that has been recorded, and whose result has not. */
export interface OpenCall {
  eventId: string;
  sessionId: string | null;
  attribution: Attribution;
  target: Target;
}

/** How a server's process or an HTTP session ended: the `output_disposition` of a proxy's `session_close` record. */
export type SessionEnding =
  `exit ${number}` | `signal ${string}` | "not started" | "deleted" | "expired" | "forgotten" | "proxy stopped";

export function sessionEvent(
  type: "session_start" | "session_close",
  sessionId: string,
  attribution: Attribution,
  ending?: SessionEnding,
): RecorderEvent {
  return toEvent(type, sessionId, attribution, undefined, ending);
}

export function callEvent(sessionId: string | null, attribution: Attribution, target: Target): RecorderEvent {
  return toEvent(target.type, sessionId, attribution, target, undefined);
}

export function resultEvent(call: OpenCall, disposition: Disposition): RecorderEvent {
  const event = toEvent("call_result", call.sessionId, call.attribution, call.target, disposition);
  event.follows = call.eventId;
  return event;
}

/** The `session_id` for an `Mcp-Session-Id`. It is a digest, since whoever knows the real id may be able to use it. */
export function digestSessionId(mcpSessionId: string): string {
  return createHash("sha256").update(mcpSessionId).digest("hex").slice(0, 32);
}

/** The name of the user that this process runs as, which is the default principal. */
export function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no entry in the user database.
    return `uid:${process.getuid?.() ?? "unknown"}`;
  }
}

function toEvent(
  type: string,
  sessionId: string | null,
  { principal, purpose, server, delegation }: Attribution,
  target: Target | undefined,
  disposition: Disposition | SessionEnding | undefined,
): RecorderEvent {
  return {
    principal_id: principal,
    event_type: type,
    tool_name: target?.name ?? null,
    // We enforce no policy, and a tool that fails was still allowed to run.
    outcome: "allowed",
    extensions: {
      // The optional fields are always present, because §2.2 forbids a producer to mix absent and null.
      "caller-governance": {
        purpose_declared: purpose,
        session_id: sessionId,
        sources_touched: target?.uri ? [server, target.uri] : [server],
        output_disposition: disposition ?? null,
        ...(delegation && { invoked_by_principal_id: delegation.invokedBy, human_actor_id: delegation.humanActor }),
      },
    },
  };
}
