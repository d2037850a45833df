import type { AuditEvent, AuditRecordError, Extension } from "@audit-record/core";
import type { Recorder } from "@audit-record/recorder";
import type { EvidenceKeeper } from "../session/evidence.js";

/** What the transports of both SDK versions have in common. It is spelled out so that neither need be installed. */
export interface McpTransport {
  start(): Promise<void>;
  send(message: never, options?: never): Promise<void>;
  close(): Promise<void>;
  readonly sessionId?: string | undefined;
}

/** Options of {@link auditTransport} and {@link auditConnections}. */
export interface AuditOptions<E extends Extension = Extension> {
  /**
   * Its extensions must include caller-governance. Many transports may share it, and you close it. Give it a
   * `journal` to keep the records of a process that is killed.
   */
  recorder: Recorder<E>;
  /** The server's name, for `sources_touched`. */
  server: string;
  /** For requests that are not authenticated. By default `anonymous` in an HTTP server, else the system user. */
  principal?: string | undefined;
  /** By default `not declared`. */
  purpose?: string | undefined;
  /** Take a call's purpose from its `_meta` (draft SEP-2817) where it has one. That text may quote private data. */
  clientPurpose?: boolean | undefined;
  /** What `keepEvidence` returns, from @audit-record/evidence. The recorder must then have call-evidence too. */
  evidence?: EvidenceKeeper | undefined;
  /** Called for each call and each session's start, before the message is passed on. It must not be `async`. */
  describe?: ((context: EventContext) => NoInfer<EventDescription<E>> | undefined) | undefined;
  /** Called when `describe` fails, or a call's record may be incomplete. By default, errors go to standard error. */
  onError?: ((error: AuditRecordError) => void) | undefined;
}

/** What `describe` is told of an event. */
export interface EventContext {
  eventType: "session_start" | "tool_call" | "resource_read" | "prompt_get";
  /** The tool's or prompt's name. */
  toolName: string | null;
  /** The JSON-RPC message, arguments and all. Undefined if a session starts before its first message. */
  message: unknown;
  /** What the server's authentication attached to the request. */
  authInfo: AuthInfo | undefined;
  /** The SDK's whole second argument to `onmessage`, which holds the HTTP request. */
  extra: unknown;
}

/** The SDKs' description of a verified access token. */
export interface AuthInfo {
  token: string;
  clientId: string;
  scopes: string[];
  extra?: Record<string, unknown> | undefined;
}

/** What `describe` may say of an event. Whatever it leaves out keeps its default. */
export interface EventDescription<E extends Extension = Extension> {
  principal?: string | undefined;
  purpose?: string | undefined;
  /** Data of the recorder's other extensions, for this record and not for its result. */
  extensions?: Omit<AuditEvent<E>["extensions"], "caller-governance"> | undefined;
}
