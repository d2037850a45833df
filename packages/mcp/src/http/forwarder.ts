import * as http from "node:http";
import * as https from "node:https";
import type { Socket } from "node:net";
import { urlToHttpOptions } from "node:url";
import { withReadableCodings } from "./encodings.js";
import type { Upstream } from "./upstream.js";

const CONNECT_MS = 10_000;
/** Node.js and uvicorn close an idle connection after five seconds, and a request sent at that moment would be lost. */
const IDLE_MS = 4000;
/** Headers that describe one connection, and not the message (RFC 9110, section 7.6.1). */
const HOP_BY_HOP: ReadonlySet<string> = new Set([
  "connection",
  "expect",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
]);

/** Sends requests to the one configured origin. It never repeats a request, and never follows a redirect. */
export class Forwarder {
  readonly #upstream: Upstream;
  readonly #send: typeof http.request;
  readonly #agent: http.Agent;
  readonly #origin: http.RequestOptions;
  readonly #endpoint: string;

  constructor(upstream: Upstream) {
    const transport = upstream.url.protocol === "https:" ? https : http;
    const { hostname, port } = urlToHttpOptions(upstream.url);
    this.#upstream = upstream;
    this.#send = transport.request;
    this.#agent = new transport.Agent({ keepAlive: true, timeout: IDLE_MS });
    this.#origin = { hostname, port, agent: this.#agent };
    this.#endpoint = upstream.url.pathname.replace(/\/$/, "");
  }

  /** Whether a request's target is the MCP endpoint, with or without a final slash. */
  isEndpoint(target: string): boolean {
    const path = pathOf(target);
    return path === this.#endpoint || path === `${this.#endpoint}/`;
  }

  /** Sends a request. `headers` come from {@link endToEndHeaders}, and are completed in place. */
  send(method: string, target: string, headers: http.IncomingHttpHeaders, body: Buffer): http.ClientRequest {
    const { host, search } = this.#upstream.url;
    let path = target;
    // The operator's credentials would otherwise open every other service of the origin to any client.
    if (this.isEndpoint(target)) {
      Object.assign(headers, this.#upstream.headers);
      const query = target.slice(pathOf(target).length);
      if (search !== "" && query !== search) path = pathOf(target) + search + query.replace("?", "&");
    }
    headers.host = host;
    // Node.js would send the body of a GET with no length, and the server would read it as another request.
    if (body.length > 0) headers["content-length"] = String(body.length);
    const accepted = headers["accept-encoding"];
    if (accepted !== undefined) headers["accept-encoding"] = withReadableCodings(accepted);
    const request = this.#send({ ...this.#origin, method, path, headers });
    if (!request.reusedSocket) request.once("socket", limitConnectTime);
    return request.end(body);
  }

  /** An answer's end-to-end headers, as a flat list of names and values in the server's own spelling. */
  answerHeaders({ rawHeaders, headers }: http.IncomingMessage, target: string): string[] {
    const named = connectionOptions(headers);
    const kept: string[] = [];
    for (let index = 0; index < rawHeaders.length; index += 2) {
      const [name, value] = [rawHeaders[index] as string, rawHeaders[index + 1] as string];
      const lowerCase = name.toLowerCase();
      if (HOP_BY_HOP.has(lowerCase) || named.includes(lowerCase)) continue;
      kept.push(name, lowerCase === "location" ? this.throughProxy(value, target) : value);
    }
    return kept;
  }

  close(): void {
    this.#agent.destroy();
  }

  /** A redirect to the server's own origin, as from `/mcp` to `/mcp/`, would lead the client around the proxy. */
  throughProxy(location: string, target: string): string {
    const { origin, host, search } = this.#upstream.url;
    const base = origin + pathOf(target);
    const url = URL.canParse(location, base) ? new URL(location, base) : undefined;
    // The scheme is not compared, since a server behind a TLS terminator often gets its own wrong.
    if (url?.host !== host) return location;
    const query = url.search.startsWith(search) ? url.search.slice(search.length).replace("&", "?") : url.search;
    return url.pathname.replace(/^\/\//, "/.//") + (search === "" ? url.search : query) + url.hash;
  }
}

/** The headers of a request that are meant for the server. The proxy judges a request by these alone. */
export function endToEndHeaders(headers: http.IncomingHttpHeaders): http.IncomingHttpHeaders {
  const named = connectionOptions(headers);
  const kept: http.IncomingHttpHeaders = {};
  for (const name in headers) if (!HOP_BY_HOP.has(name) && !named.includes(name)) kept[name] = headers[name];
  return kept;
}

export function pathOf(target: string): string {
  const end = target.indexOf("?");
  return end === -1 ? target : target.slice(0, end);
}

function connectionOptions({ connection = "" }: http.IncomingHttpHeaders): string[] {
  return connection.split(",").map((name) => name.trim().toLowerCase());
}

function limitConnectTime(socket: Socket): void {
  if (!socket.connecting) return;
  const timer = setTimeout(() => socket.destroy(Object.assign(new Error(), { code: "ETIMEDOUT" })), CONNECT_MS);
  socket.once("encrypted" in socket ? "secureConnect" : "connect", () => clearTimeout(timer));
  socket.once("close", () => clearTimeout(timer));
}
