import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { AuditRecordError } from "@audit-record/core";
import { type HandlerOptions, RequestHandler } from "./handler.js";

const MAX_CONNECTIONS = 10_000;
const TIME_LIMITS = {
  headersTimeout: 20_000,
  requestTimeout: 60_000,
  connectionsCheckingInterval: 1000,
  // This outlasts the minute for which load balancers keep an idle connection, so that they close it first.
  keepAliveTimeout: 65_000,
};
/** When the proxy stops, how long the calls in flight have for their answers. */
const GRACE_MS = 3000;
const POLL_MS = 20;

export interface ReverseProxyOptions extends HandlerOptions {
  host: string;
  port: number;
}

/** A reverse proxy that is listening. */
export interface ReverseProxy {
  /** The address of its MCP endpoint. */
  url: string;
  /** Lets the calls in flight finish for a moment, and then ends every stream and session. The recorder stays open. */
  close(): Promise<void>;
}

/**
 * Starts a reverse proxy that records the calls to a Streamable HTTP server.
 *
 * @throws `cannot-start` if it cannot listen.
 */
export async function startReverseProxy(options: ReverseProxyOptions): Promise<ReverseProxy> {
  const handler = new RequestHandler(options);
  const server = createServer(TIME_LIMITS, (request, response) => void handler.handle(request, response));
  server.maxConnections = MAX_CONNECTIONS;
  server.once("drop", () => options.onNotice(`${MAX_CONNECTIONS} connections are open; further ones are closed`));
  const host = options.host.includes(":") ? `[${options.host}]` : options.host;
  await once(server.listen(options.port, options.host), "listening").catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "EADDRINUSE" ? "the port is in use" : cause.code;
    throw new AuditRecordError("cannot-start", `Cannot listen on ${host}:${options.port}: ${reason}.`, { cause });
  });
  server.on("error", ({ code }: NodeJS.ErrnoException) => options.onNotice(`cannot accept a connection: ${code}`));
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}${new URL(options.upstream.name).pathname}`,
    async close(): Promise<void> {
      server.close();
      await handler.stop();
      const deadline = performance.now() + GRACE_MS;
      // The last pause also lets the final answer leave before its connection is closed.
      for (let waits = true; waits; await delay(POLL_MS)) waits = handler.awaitsAnswers && performance.now() < deadline;
      handler.close();
      server.closeAllConnections();
    },
  };
}
