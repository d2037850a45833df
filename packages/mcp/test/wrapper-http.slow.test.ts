import { createHash } from "node:crypto";
import { userInfo } from "node:os";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { auditConnections, auditTransport } from "../src/index.js";
import { buildServer, connectHttp, EXERCISED, exercise, listen, SDK1, SDK2, serveHttp } from "./support/peers.js";
import { calls, newTrail } from "./support/trail.js";

const MODERN = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
const distinct = (rows, field) => [...new Set(rows.map((row) => row[field]))];

async function session(sdk, url, options) {
  const { client, transport } = await connectHttp(sdk, url, options);
  const replies = await exercise(client);
  const { sessionId } = transport;
  if (sessionId) await transport.terminateSession();
  await client.close();
  return { replies, sessionId };
}

describe.each([
  [SDK1.name, SDK1.name, SDK1, SDK1],
  [SDK1.name, SDK2.name, SDK1, SDK2],
  [SDK2.name, SDK1.name, SDK2, SDK1],
  [SDK2.name, SDK2.name, SDK2, SDK2],
])("a client of %s and a server of %s, both wrapped", (_client, _server, clientSdk, serverSdk) => {
  test.each([true, false])("reply as without us and record every call (sessions: %s)", async (stateful) => {
    const plain = await session(clientSdk, await serveHttp(serverSdk, { stateful }), { token: "ann" });
    const trails = [newTrail(), newTrail()];
    const [wrapServer, wrapClient] = trails.map(
      ({ recorder, onError }) =>
        (transport) =>
          auditTransport(transport, { recorder, onError, server: "crm" }),
    );
    const url = await serveHttp(serverSdk, { stateful, wrap: wrapServer });
    const { replies, sessionId } = await session(clientSdk, url, { token: "ann", wrap: wrapClient });
    expect(replies).toEqual(plain.replies);
    expect(replies[2].content[0].text).toBe("ann");

    const digest = stateful ? createHash("sha256").update(sessionId).digest("hex").slice(0, 32) : null;
    for (const [index, principal] of ["ann", userInfo().username].entries()) {
      const rows = await trails[index].finish();
      expect(calls(rows)).toEqual(EXERCISED);
      expect(rows).toHaveLength(2 * EXERCISED.length + (stateful ? 2 : 0));
      if (stateful) expect([rows[0].event_type, rows.at(-1).event_type]).toEqual(["session_start", "session_close"]);
      expect(distinct(rows, "session_id")).toEqual([digest]);
      expect(distinct(rows, "principal_id")).toEqual([principal]);
      expect(JSON.stringify(rows)).not.toContain("SECRET");
      expect(trails[index].errors).toEqual([]);
    }
  });
});

test("keeps apart the clients of one server, and calls the unauthenticated anonymous", async () => {
  const { recorder, finish } = newTrail();
  const url = await serveHttp(SDK1, {
    stateful: true,
    wrap: (each) => auditTransport(each, { recorder, server: "crm" }),
  });
  await Promise.all(["ann", "bob", undefined].map((token) => session(SDK1, url, { token })));
  const rows = await finish();
  for (const principal of ["ann", "bob", "anonymous"]) {
    const own = rows.filter((row) => row.principal_id === principal);
    expect(calls(own)).toEqual(EXERCISED);
    expect(distinct(own, "session_id")).toHaveLength(1);
  }
  expect(distinct(rows, "session_id")).toHaveLength(3);
});

describe("createMcpHandler", () => {
  const serve = (factory) => listen(toNodeHandler(createMcpHandler(factory)));

  test.each([
    ["revision 2026-07-28", SDK2, MODERN],
    ["an earlier revision", SDK1, undefined],
  ])("is recorded without sessions under %s", async (_, sdk, options) => {
    const plain = await session(sdk, await serve(() => buildServer(SDK2)), { token: "ann", options });
    const { recorder, finish } = newTrail();
    const url = await serve(() => auditConnections(buildServer(SDK2), { recorder, server: "crm" }));
    expect((await session(sdk, url, { token: "ann", options })).replies).toEqual(plain.replies);
    const rows = await finish();
    expect(calls(rows)).toEqual(EXERCISED);
    expect(rows).toHaveLength(2 * EXERCISED.length);
    expect([distinct(rows, "session_id"), distinct(rows, "principal_id")]).toEqual([[null], ["ann"]]);
  });

  test("a dropped request is a cancelled call at both ends", async () => {
    const [near, far] = [newTrail(), newTrail()];
    const abort = new AbortController();
    const build = () => buildServer(SDK2, () => abort.abort());
    const url = await serve(() => auditConnections(build(), { recorder: far.recorder, server: "crm" }));
    const wrap = (transport) => auditTransport(transport, { recorder: near.recorder, server: "crm" });
    const { client } = await connectHttp(SDK2, url, { options: MODERN, wrap });
    await expect(client.callTool({ name: "hang" }, { signal: abort.signal })).rejects.toThrow();
    await vi.waitUntil(() => far.recorder.counters.recorded === 2, { timeout: 60_000 });
    await client.close();
    for (const trail of [near, far]) expect(calls(await trail.finish())).toEqual(["tool_call hang cancelled"]);
  });
});

test.each([SDK1, SDK2])("a call that $name cannot send is unanswered at once", async (sdk) => {
  let broken = false;
  const handle = toNodeHandler(createMcpHandler(() => buildServer(SDK2)));
  const url = await listen((request, response) => (broken ? response.writeHead(500).end() : handle(request, response)));
  const { recorder, finish } = newTrail();
  const { client } = await connectHttp(sdk, url, { wrap: (each) => auditTransport(each, { recorder, server: "crm" }) });
  broken = true;
  await expect(client.callTool({ name: "whoami" })).rejects.toThrow(/POST/);
  expect(calls(await finish())).toEqual(["tool_call whoami unanswered"]);
  await client.close();
});

describe.each([SDK1, SDK2])("a wrapped client of $name", (sdk) => {
  const CALL = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "export" } };
  const sendJson = (response, body) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));

  async function start(url, options) {
    const trail = newTrail();
    const transport = auditTransport(new sdk.HttpClient(url, options), { recorder: trail.recorder, server: "crm" });
    const answered = new Promise((resolve) => Object.assign(transport, { onmessage: resolve }));
    await transport.start();
    return { ...trail, transport, answered };
  }

  test("records one call when it signs in after a 401 and sends the call again", async () => {
    const posts = [];
    const url = await listen((request, response) => {
      if (request.url === "/token") return sendJson(response, { access_token: "fresh", token_type: "Bearer" });
      if (request.url !== "/mcp") return response.writeHead(404).end();
      posts.push(request.auth.clientId);
      if (request.auth.clientId !== "fresh") return response.writeHead(401).end();
      return sendJson(response, { jsonrpc: "2.0", id: 1, result: {} });
    });
    const issuer = new URL("/", url).href;
    let tokens = { access_token: "stale", token_type: "Bearer", refresh_token: "refresh", issuer };
    const authProvider = {
      redirectUrl: url,
      clientMetadata: { redirect_uris: [url.href] },
      clientInformation: () => ({ client_id: "app", issuer }),
      tokens: () => tokens,
      saveTokens(fresh) {
        tokens = fresh;
      },
    };
    const { transport, answered, finish } = await start(url, { authProvider });
    await transport.send(CALL, {});
    await answered;
    await transport.close();
    expect(posts).toEqual(["stale", "fresh"]);
    expect(calls(await finish())).toEqual(["tool_call export returned"]);
  });

  test("records one call, and its result, when it resumes the call's stream", async () => {
    const methods = [];
    const url = await listen((request, response) => {
      methods.push(request.method);
      response.writeHead(200, { "content-type": "text/event-stream" });
      if (request.method === "POST") response.write("id: first\ndata: \n\n");
      else
        response.end(`id: second\ndata: ${JSON.stringify({ jsonrpc: "2.0", id: 1, result: { isError: true } })}\n\n`);
    });
    const { transport, answered, finish } = await start(url);
    const resumptionToken = await new Promise((onresumptiontoken) => transport.send(CALL, { onresumptiontoken }));
    await transport.send({ ...CALL, id: 2 }, { resumptionToken });
    await answered;
    await transport.close();
    expect(methods).toEqual(["POST", "GET"]);
    expect(calls(await finish())).toEqual(["tool_call export tool_error"]);
  });
});
