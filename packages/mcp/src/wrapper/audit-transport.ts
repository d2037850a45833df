import { AuditRecordError, type Extension } from "@audit-record/core";
import type { PacedRecorder } from "@audit-record/recorder";
import { isText, report } from "./attribute.js";
import { Connection, type MessageExtra, type SendOptions } from "./connection.js";
import { interceptHandler } from "./intercept.js";
import { servesStdio, usesOAuth } from "./transport-kind.js";
import type { AuditOptions, McpTransport } from "./types.js";

/** The recorders that each transport already writes to. */
const audited = new WeakMap<McpTransport, Set<unknown>>();
/** The callbacks that close stdio sessions when the process runs out of work. They share one listener. */
const exitCallbacks = new Set<() => void>();

/**
 * Records the calls that pass through a server's or client's transport, of MCP SDK 1 or 2. Messages are neither
 * changed nor held back, and no failure to record fails a call.
 *
 * @returns The same transport, since the SDKs tell transports apart by class and by private members.
 * @throws `invalid-option`.
 * @example
 * ```ts
 * const recorder = createRecorder({ store: directoryStore("./trail"), extensions: [callerGovernance] });
 * await server.connect(auditTransport(new StdioServerTransport(), { recorder, server: "billing" }));
 * ```
 */
export function auditTransport<T extends McpTransport, E extends Extension>(transport: T, options: AuditOptions<E>): T {
  checkOptions(options);
  if (typeof transport?.send !== "function") {
    throw new AuditRecordError("invalid-option", "Expected an MCP transport. For a server, use auditConnections.");
  }
  const recorders = audited.get(transport) ?? new Set();
  if (!recorders.has(options.recorder)) instrument(transport, options as AuditOptions);
  audited.set(transport, recorders.add(options.recorder));
  return transport;
}

/**
 * Applies {@link auditTransport} to each transport that a server or client connects to. It is the way in where the SDK
 * makes the transports itself, as `createMcpHandler` does.
 *
 * @returns The same server or client.
 * @throws `invalid-option`.
 * @example
 * ```ts
 * const handler = createMcpHandler(() => auditConnections(buildServer(), { recorder, server: "billing" }));
 * ```
 */
export function auditConnections<T extends { connect(transport: never): Promise<void> }, E extends Extension>(
  peer: T,
  options: AuditOptions<E>,
): T {
  checkOptions(options);
  if (typeof peer?.connect !== "function") {
    throw new AuditRecordError(
      "invalid-option",
      "Expected an MCP server or client. For a transport, use auditTransport.",
    );
  }
  const connect = peer.connect.bind(peer) as (transport: McpTransport, ...rest: unknown[]) => Promise<void>;
  peer.connect = (transport: McpTransport, ...rest: unknown[]) => connect(auditTransport(transport, options), ...rest);
  return peer;
}

function instrument(transport: McpTransport, options: AuditOptions): void {
  const connection = new Connection(transport, options);
  const start = transport.start.bind(transport);
  const send = transport.send.bind(transport) as (...args: unknown[]) => Promise<void>;
  /** The messages whose `send` has not yet settled, in a transport that may send one again. */
  const beingSent = usesOAuth(transport) ? new Set<unknown>() : undefined;
  let cancelBeforeExit: (() => void) | undefined;

  function reportingErrors<Result>(step: () => Result): Result | undefined {
    try {
      return step();
    } catch (cause) {
      report(options, new AuditRecordError("recording-failed", "A message was passed on and not recorded.", { cause }));
      return undefined;
    }
  }

  function close(): void {
    cancelBeforeExit?.();
    reportingErrors(() => connection.close());
  }

  interceptHandler(transport, "onmessage", (message: unknown, extra?: MessageExtra) => {
    reportingErrors(() => connection.received(message, extra));
  });
  interceptHandler(transport, "onclose", close);
  transport.start = async () => {
    connection.starting();
    await start();
    reportingErrors(() => connection.started());
    if (servesStdio(transport)) cancelBeforeExit = beforeExit(close);
  };
  transport.send = async (...args: [message: unknown, options?: SendOptions]) => {
    const [message, sendOptions] = args;
    // After signing in, SDK 1 passes the same message to `send` again, without its options. It is still one call.
    if (args.length === 1 && beingSent?.has(message)) return send(message);
    const sending = reportingErrors(() => connection.sending(message, sendOptions));
    if (sending?.options) args[1] = sending.options;
    beingSent?.add(message);
    try {
      return await send(...args);
    } catch (error) {
      reportingErrors(() => sending?.onFailure());
      throw error;
    } finally {
      beingSent?.delete(message);
    }
  };
}

/** Registers a callback for when the process has run out of work. Returns a function that removes it. */
function beforeExit(callback: () => void): () => void {
  if (exitCallbacks.size === 0) process.on("beforeExit", runExitCallbacks);
  exitCallbacks.add(callback);
  return () => {
    if (exitCallbacks.delete(callback) && exitCallbacks.size === 0) process.off("beforeExit", runExitCallbacks);
  };
}

function runExitCallbacks(): void {
  for (const callback of [...exitCallbacks]) callback();
}

function checkOptions(options: Omit<AuditOptions, "describe">): void {
  if (typeof options?.recorder?.record !== "function") {
    throw new AuditRecordError("invalid-option", "`recorder` must be what createRecorder returns.");
  }
  if (options.evidence !== undefined) checkEvidence(options);
  for (const name of ["server", "principal", "purpose"] as const) {
    if (isText(options[name]) || (name !== "server" && options[name] === undefined)) continue;
    throw new AuditRecordError("invalid-option", `\`${name}\` must be a string that is not blank.`);
  }
}

/** A recorder that does not know call-evidence would refuse the record of every call that has a payload. */
function checkEvidence({ evidence, recorder }: Omit<AuditOptions, "describe">): void {
  if (typeof evidence?.keep !== "function") {
    throw new AuditRecordError("invalid-option", "`evidence` must be what keepEvidence returns.");
  }
  const extensions = { "call-evidence": { payload_commitment: null } };
  const sample = {
    principal_id: "sample",
    event_type: "tool_call",
    tool_name: null,
    outcome: "allowed",
    extensions,
  } as const;
  const { check } = recorder as Partial<PacedRecorder>;
  if (typeof check === "function" && check.call(recorder, sample) === undefined) return;
  const message =
    "With `evidence`, `recorder` must be what createRecorder returns, with callEvidence among its extensions.";
  throw new AuditRecordError("invalid-option", message);
}
