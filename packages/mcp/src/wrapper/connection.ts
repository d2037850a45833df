import { randomUUID } from "node:crypto";
import { AuditRecordError } from "@audit-record/core";
import { systemUser } from "../events/defaults.js";
import { type Attribution, EventWriter } from "../events/event-writer.js";
import { ThrottledReports } from "../events/throttle.js";
import { CallTracker } from "../events/tracker.js";
import { CLIENT_SHAPE, type Fields, pickFields, SERVER_SHAPE } from "../wire/fields.js";
import { attribute, report } from "./attribute.js";
import { isHttp, servesHttp, sessionIdOf } from "./transport-kind.js";
import type { AuditOptions, AuthInfo, EventContext, McpTransport } from "./types.js";

/** The members of an SDK's second argument to `onmessage` that matter here. */
export interface MessageExtra {
  authInfo?: AuthInfo;
  request?: { signal?: AbortSignal };
  classification?: { era?: string };
}

/** Records what passes through one transport, in a client or a server. */
export class Connection {
  readonly #transport: McpTransport;
  readonly #options: AuditOptions;
  readonly #writer: EventWriter;
  readonly #reports: ThrottledReports;
  /** The calls that we get and those that we make. Each side numbers its own requests. */
  readonly #incoming: CallTracker;
  readonly #outgoing: CallTracker;
  #session: { attribution: Attribution; mcpSessionId: string | undefined } | undefined;
  #isClient: boolean | undefined;
  #closed = false;
  /** From revision 2026-07-28, a client cancels by dropping its HTTP request. */
  #dropped: AbortSignal | undefined;

  constructor(transport: McpTransport, options: AuditOptions) {
    this.#transport = transport;
    this.#options = options;
    this.#writer = new EventWriter(options.recorder);
    this.#reports = new ThrottledReports((text) => report(options, new AuditRecordError("unclear-call", text)));
    const tracking = { clientPurpose: options.clientPurpose, onDoubt: (doubt: string) => this.#reports.add(doubt) };
    this.#incoming = new CallTracker(this.#writer, tracking);
    this.#outgoing = new CallTracker(this.#writer, tracking);
  }

  /** A transport that has closed may be started again. */
  starting(): void {
    this.#closed = false;
  }

  started(): void {
    this.#followSession(undefined, undefined);
  }

  received(message: unknown, extra: MessageExtra | undefined): void {
    this.#followSession(message, extra);
    if (extra?.classification?.era === "modern") this.#dropped = extra.request?.signal;
    for (const each of unbatch(message)) {
      const fields = pickFields(each, CLIENT_SHAPE);
      if (!fields.method) this.#outgoing.fromServer(pickFields(each, SERVER_SHAPE));
      // A client runs no calls, so its server must not be able to plant one in its trail.
      else if (!this.#isClient) this.#request(this.#incoming, fields, each, extra);
    }
  }

  /** Returns what to call if the transport fails to send the message. */
  sending(message: unknown, cancelled: AbortSignal | undefined): () => void {
    this.#followSession(message, undefined);
    const requests: Fields[] = [];
    for (const each of unbatch(message)) {
      const fields = pickFields(each, CLIENT_SHAPE);
      if (!fields.method) this.#incoming.fromServer(pickFields(each, SERVER_SHAPE));
      else {
        this.#request(this.#outgoing, fields, each, undefined);
        requests.push(fields);
      }
    }
    const abandon = (): void => {
      for (const fields of requests) this.#outgoing.abandon(fields, cancelled?.aborted ? "cancelled" : "unanswered");
    };
    if (requests.length > 0) cancelled?.addEventListener("abort", abandon, { once: true });
    return abandon;
  }

  close(): void {
    this.#closed = true;
    this.#incoming.close(this.#dropped?.aborted ? "cancelled" : "unanswered");
    this.#outgoing.close();
    this.#reports.finish();
    this.#closeSession();
  }

  #request(tracker: CallTracker, fields: Fields, message: unknown, extra: MessageExtra | undefined): void {
    const method = fields.method?.[0];
    if (method === "initialize" || method === "server/discover" || method === "tools/call") {
      this.#isClient ??= tracker === this.#outgoing;
    }
    const sessionId = this.#session?.attribution.sessionId ?? null;
    tracker.fromClient(fields, ({ type, name }) => this.#attribute(type, name, sessionId, message, extra));
  }

  /** Over HTTP, a session lasts as long as the transport has its id, which a client may give up and get anew. */
  #followSession(message: unknown, extra: MessageExtra | undefined): void {
    if (this.#closed) return;
    const http = isHttp(this.#transport);
    const mcpSessionId = http ? this.#transport.sessionId : undefined;
    if (this.#session?.mcpSessionId !== mcpSessionId) this.#closeSession();
    if (this.#session || (http && mcpSessionId === undefined)) return;
    const sessionId = mcpSessionId === undefined ? randomUUID() : sessionIdOf(mcpSessionId);
    this.#session = { attribution: this.#attribute("session_start", null, sessionId, message, extra), mcpSessionId };
    this.#writer.session("session_start", this.#session.attribution);
  }

  #closeSession(): void {
    if (this.#session) this.#writer.session("session_close", { ...this.#session.attribution, extensions: undefined });
    this.#session = undefined;
  }

  #attribute(
    eventType: EventContext["eventType"],
    toolName: string | null,
    sessionId: string | null,
    message: unknown,
    extra: MessageExtra | undefined,
  ): Attribution {
    const context = { eventType, toolName, message, authInfo: extra?.authInfo, extra };
    const fallback = (): string => (servesHttp(this.#transport) ? "anonymous" : systemUser());
    return { ...attribute(context, this.#options, fallback), sessionId };
  }
}

function unbatch(message: unknown): unknown[] {
  return Array.isArray(message) ? message : [message];
}
