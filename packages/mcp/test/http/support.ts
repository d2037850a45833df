import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { RebindingGuard } from "../../src/http/rebinding.js";
import { startReverseProxy } from "../../src/http/reverse-proxy.js";
import { parseUpstream } from "../../src/http/upstream.js";
import { calls, newTrail } from "../support/trail.js";

export const JSON_TYPE = { "content-type": "application/json" };
export const STREAM_TYPE = { "content-type": "text/event-stream" };
export const call = (id, name) => ({ jsonrpc: "2.0", id, method: "tools/call", params: { name } });
export const result = (id, value = {}) => ({ jsonrpc: "2.0", id, result: value });
export const event = (message) => `event: message\ndata: ${JSON.stringify(message)}\n\n`;
export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 2 });

/** Starts a server whose answers the test writes by hand, and a proxy in front of it. */
export async function startPair({ address = (host) => `http://${host}/mcp`, hosts = [], origins = [], ...more } = {}) {
  const seen = [];
  const server = createServer(async (incoming, response) => {
    more.onArrival?.();
    const { method, url, headers } = incoming;
    seen.push({ method, url, headers, body: await buffer(incoming), response });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const trail = newTrail({ journaled: more.journaled });
  const notices = [];
  const proxy = await startReverseProxy({
    host: "127.0.0.1",
    port: 0,
    upstream: parseUpstream(address(host)),
    guard: new RebindingGuard(hosts, origins),
    recorder: trail.recorder,
    evidence: more.evidence,
    onNotice: (text) => notices.push(text),
  });
  const stopServer = () => server.close().closeAllConnections();
  onTestFinished(() => {
    stopServer();
    return proxy.close();
  });

  /** Sends a request. `answer` gives the response at its headers, and `whole` at its end. */
  function send(message, { method = "POST", path = "/mcp", headers = {} } = {}) {
    const body = Buffer.from(
      typeof message === "string" || Buffer.isBuffer(message) ? message : JSON.stringify(message),
    );
    const length = headers["transfer-encoding"] ? {} : { "content-length": body.length };
    const outgoing = request(proxy.url, { method, path, headers: { ...JSON_TYPE, ...length, ...headers } });
    const answer = new Promise((resolve) => outgoing.on("response", resolve).on("error", () => {}));
    outgoing.end(body);
    const whole = async () => {
      const response = await answer;
      return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
    };
    return { answer, whole, leave: () => outgoing.destroy() };
  }

  /** Sends a request, and waits until the server has it. */
  async function open(message, options) {
    const count = seen.length;
    const client = send(message, options);
    await until(() => seen.length > count);
    return { ...client, ...seen[count] };
  }

  /** Sends a request, has the server answer it, and gives what the client got. */
  async function exchange(message, options, status = 200, headers = {}, body = "") {
    const { response, whole } = await open(message, options);
    response.writeHead(status, headers).end(body);
    return whole();
  }

  async function finish() {
    await proxy.close();
    const rows = await trail.finish();
    return { rows, calls: calls(rows) };
  }
  return {
    host,
    url: proxy.url,
    seen,
    notices,
    trail,
    send,
    open,
    exchange,
    finish,
    stopServer,
    close: () => proxy.close(),
  };
}
