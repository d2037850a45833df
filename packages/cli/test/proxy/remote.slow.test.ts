// The official clients talk to real HTTP servers: directly, through the HTTP proxy, and through the bridge.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client as Client2, StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { AUDIENCE, ISSUER, keySetOf, newSigner } from "../../../mcp/test/support/tokens.js";
import { CLI, scratchDirectory } from "../run-cli.js";
import { calls, newStore, rowsSoFar, startProxy, until, verifiedRows } from "./support.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const SDK1 = { name: "SDK 1", Client: Client1, Http: Http1, Stdio: Stdio1, sampling: CreateMessageRequestSchema };
const SDK2 = { name: "SDK 2", Client: Client2, Http: Http2, Stdio: Stdio2, sampling: "sampling/createMessage" };
const PYTHON = here("../../../../.tools/mcp/bin/python");
const lacksPython = !existsSync(PYTHON) && !process.env.AUDIT_RECORD_REQUIRE_ALL;
const refusal = ({ code, message }) => ({ code, message });

const everything = sharedServer(process.execPath, [
  "--import",
  new URL("on-loopback.js", import.meta.url).href,
  here("../../node_modules/@modelcontextprotocol/server-everything/dist/index.js"),
  "streamableHttp",
]);
const python = sharedServer(PYTHON, [here("python-server.py")]);
const statelessPython = sharedServer(PYTHON, [here("python-server.py"), "stateless"]);

/** Gives a function that starts the server on first use, and resolves to its URL. */
function sharedServer(program, args) {
  let child = null;
  let stderr = "";
  afterAll(() => void child?.kill("SIGKILL"));
  return async () => {
    if (!child) {
      child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
      child.stderr.on("data", (chunk) => (stderr += chunk));
      await once(child, "spawn");
    }
    const [, port] = await until(() => {
      expect(child.exitCode, stderr).toBeNull();
      return /serving on port (\d+)\n/.exec(stderr);
    });
    return `http://127.0.0.1:${port}/mcp`;
  };
}

async function startHttpProxy(url, flags) {
  const proxy = startProxy(["--url", url, "--listen", "127.0.0.1:0", ...flags], []);
  const [, address] = await until(() => {
    expect(proxy.child.exitCode, proxy.stderr).toBeNull();
    return /listening on (\S+)\n/.exec(proxy.stderr);
  });
  async function stop() {
    proxy.child.kill("SIGTERM");
    await proxy.closed;
    return proxy.stderr;
  }
  return { url: new URL(address), stop };
}

async function connect(sdk, transport, options = {}) {
  const client = new sdk.Client(
    { name: "claims-to-be-root", version: "1" },
    { capabilities: { sampling: {} }, ...options },
  );
  const content = { type: "text", text: "SECRET sample" };
  client.setRequestHandler(sdk.sampling, () => ({ role: "assistant", model: "test", content }));
  await client.connect(transport);
  return client;
}

/** Has the same talk in the three ways, and expects the same replies, and these calls in both trails. */
async function compare(sdk, url, talk, expectedCalls, options) {
  async function run(transport, store) {
    const client = await connect(sdk, transport, options);
    const replies = await talk(client);
    // A client kills a server that is slow to leave, so the store gets its start behind it first.
    if (store) await until(() => rowsSoFar(store).some((row) => row.event_type === "call_result"));
    await client.close();
    return replies;
  }
  const direct = await run(new sdk.Http(new URL(url)));

  const [proxied, bridged] = [newStore(), newStore()];
  const proxy = await startHttpProxy(url, ["--store", proxied]);
  expect(await run(new sdk.Http(proxy.url), proxied)).toEqual(direct);
  await proxy.stop();

  const args = [CLI, "proxy", "--url", url, "--store", bridged, "--journal", scratchDirectory()];
  expect(await run(new sdk.Stdio({ command: process.execPath, args, stderr: "ignore" }), bridged)).toEqual(direct);

  for (const store of [proxied, bridged]) {
    const rows = await verifiedRows(store);
    // A URL sorts among a call's sources, so it is taken out before `calls` looks there for a resource.
    for (const row of rows) {
      expect(JSON.parse(row.sources_touched)).toContain(url);
      row.sources_touched = row.sources_touched.replace(url, "server");
    }
    expect(calls(rows)).toEqual(expectedCalls);
    expect(JSON.stringify(rows)).not.toMatch(/SECRET|claims-to-be-root/);
  }
  return direct;
}

describe.each([SDK1, SDK2])("a client of $name", (sdk) => {
  test("gets the same replies from server-everything", async () => {
    const document = "demo://resource/static/document/architecture.md";
    const talk = async (client) => [
      await client.callTool({ name: "echo", arguments: { message: "SECRET é😀\n".repeat(20_000) } }),
      await client.callTool({ name: "trigger-sampling-request", arguments: { prompt: "SECRET" } }),
      ...(await Promise.all([1, 2, 3].map((a) => client.callTool({ name: "get-sum", arguments: { a, b: 1 } })))),
      await client.callTool({ name: "get-sum", arguments: { a: "SECRET" } }).catch(refusal),
      await client.getPrompt({ name: "missing" }).catch(refusal),
      await client.readResource({ uri: document }),
      await client.listTools(),
      client.getServerVersion(),
    ];
    const replies = await compare(sdk, await everything(), talk, [
      "tool_call echo returned",
      "tool_call trigger-sampling-request returned",
      ...Array(3).fill("tool_call get-sum returned"),
      "tool_call get-sum tool_error",
      "prompt_get missing protocol_error",
      `resource_read ${document} returned`,
    ]);
    expect(replies[1].content[0].text).toContain("SECRET sample");
  });

  test.skipIf(lacksPython).each([
    ["with sessions", python, ["echo", "ask"]],
    ["without sessions", statelessPython, ["echo"]],
  ])("gets the same replies from a Python server %s", async (_, server, tools) => {
    const talk = async (client) => [
      await client.listTools(),
      await client.callTool({ name: "echo", arguments: { message: "SECRET é😀" } }),
      tools.includes("ask") && (await client.callTool({ name: "ask" })),
      await client.callTool({ name: "fail" }),
      await client.getPrompt({ name: "greet", arguments: { name: "SECRET" } }),
      await client.readResource({ uri: "notes://today" }),
      await client.readResource({ uri: "notes://never" }).catch(refusal),
    ];
    const replies = await compare(sdk, await server(), talk, [
      ...tools.map((name) => `tool_call ${name} returned`),
      "tool_call fail tool_error",
      "prompt_get greet returned",
      "resource_read notes://today returned",
      "resource_read notes://never protocol_error",
    ]);
    expect(replies[1].content[0].text).toBe("SECRET é😀");
  });
});

test("a client of revision 2026-07-28 gets the same replies from a server that checks the mirrored headers", async () => {
  const inputSchema = fromJsonSchema({
    type: "object",
    properties: { region: { type: "string", "x-mcp-header": "Region" } },
  });
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "modern", version: "1" });
    server.registerTool("where", { inputSchema }, ({ region }) => ({ content: [{ type: "text", text: region }] }));
    return server;
  });
  const server = createServer(toNodeHandler(handler)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const talk = async (client) => [
    await client.listTools(),
    await client.callTool({ name: "where", arguments: { region: "SECRET é" } }),
  ];
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const options = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const replies = await compare(SDK2, url, talk, ["tool_call where returned"], options);
  expect(replies[1].content[0].text).toBe("SECRET é");
});

test.for([
  ["with sessions", everything],
  ["without sessions", statelessPython],
])(
  "the interleaved calls of several users to a server %s are each attributed rightly",
  async ([, server], { skip }) => {
    skip(server === statelessPython && lacksPython);
    const [store, jwks, signer] = [newStore(), join(scratchDirectory(), "jwks.json"), newSigner("one")];
    writeFileSync(jwks, keySetOf(signer));
    const flags = ["--store", store, "--jwks", jwks, "--issuer", ISSUER, "--audience", AUDIENCE];
    const proxy = await startHttpProxy(await server(), flags);
    const users = [
      { principal: "ann", actor: null, token: signer.token({ sub: "ann" }) },
      { principal: "bob", actor: "agent", token: signer.token({ sub: "bob", act: { sub: "agent" } }) },
      { principal: "anonymous", actor: null, token: newSigner("one").token({ sub: "ann" }) },
    ];
    const clients = await Promise.all(
      users.map(({ token }) =>
        connect(SDK1, new Http1(proxy.url, { requestInit: { headers: { authorization: `Bearer ${token}` } } })),
      ),
    );
    // The clients use the same request ids. Each asks for a prompt of its own name, so a record shows whose it is.
    await Promise.all(
      Array.from({ length: 30 }, (_, turn) =>
        clients[turn % 3].getPrompt({ name: users[turn % 3].principal }).catch(refusal),
      ),
    );
    for (const client of clients) await client.close();
    const stderr = await proxy.stop();

    const rows = await verifiedRows(store);
    for (const { principal, actor, token } of users) {
      const own = rows.filter((row) => row.tool_name === principal);
      expect(calls(own)).toEqual(Array(10).fill(`prompt_get ${principal} protocol_error`));
      for (const row of own) expect(row).toMatchObject({ principal_id: principal, invoked_by_principal_id: actor });
      expect(JSON.stringify(rows) + stderr).not.toContain(token.split(".")[2]);
    }
  },
);
