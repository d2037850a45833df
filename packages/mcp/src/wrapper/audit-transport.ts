import { AuditRecordError, type Extension } from "@audit-record/core";
import { isText, report } from "./attribute.js";
import { beforeExit } from "./before-exit.js";
import { Connection, type MessageExtra } from "./connection.js";
import { interceptHandler } from "./intercept.js";
import { servesStdio } from "./transport-kind.js";
import type { AuditOptions, McpTransport } from "./types.js";

/** The recorders that each transport already writes to. */
const audited = new WeakMap<McpTransport, Set<unknown>>();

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
  let cancelBeforeExit: (() => void) | undefined;

  function safely<Result>(step: () => Result): Result | undefined {
    try {
      return step();
    } catch (cause) {
      report(options, new AuditRecordError("recording-failed", "A message was passed on and not recorded.", { cause }));
      return undefined;
    }
  }

  function close(): void {
    cancelBeforeExit?.();
    safely(() => connection.close());
  }

  interceptHandler(transport, "onmessage", (message: unknown, extra?: MessageExtra) => {
    safely(() => connection.received(message, extra));
  });
  interceptHandler(transport, "onclose", close);
  transport.start = async () => {
    connection.starting();
    await start();
    safely(() => connection.started());
    if (servesStdio(transport)) cancelBeforeExit = beforeExit(close);
  };
  transport.send = async (...args: [message: unknown, options?: { requestSignal?: AbortSignal }]) => {
    const onFailure = safely(() => connection.sending(args[0], args[1]?.requestSignal));
    try {
      return await send(...args);
    } catch (error) {
      safely(() => onFailure?.());
      throw error;
    }
  };
}

function checkOptions(options: Omit<AuditOptions, "describe">): void {
  if (typeof options?.recorder?.record !== "function") {
    throw new AuditRecordError("invalid-option", "`recorder` must be what createRecorder returns.");
  }
  for (const name of ["server", "principal", "purpose"] as const) {
    if (isText(options[name]) || (name !== "server" && options[name] === undefined)) continue;
    throw new AuditRecordError("invalid-option", `\`${name}\` must be a string that is not blank.`);
  }
}
