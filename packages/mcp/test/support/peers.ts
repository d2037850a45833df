import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import * as client2 from "@modelcontextprotocol/client";
import { NodeStreamableHTTPServerTransport } from "@modelcontextprotocol/node";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as server2 from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { z } from "zod";

export const SDK1 = {
  name: "SDK 1",
  Client,
  McpServer,
  InMemoryTransport,
  HttpClient: StreamableHTTPClientTransport,
  HttpServer: StreamableHTTPServerTransport,
  callTool: (client, params, options) => client.callTool(params, undefined, options),
};
export const SDK2 = {
  name: "SDK 2",
  Client: client2.Client,
  McpServer: server2.McpServer,
  InMemoryTransport: server2.InMemoryTransport,
  HttpClient: client2.StreamableHTTPClientTransport,
  HttpServer: NodeStreamableHTTPServerTransport,
  callTool: (client, params, options) => client.callTool(params, options),
};
export const INFO = { name: "test", version: "1" };

/** A server with one of everything. `onHang` hears that the tool that never answers is running. */
export function buildServer(sdk, onHang = () => {}) {
  const server = new sdk.McpServer(INFO);
  const say = (text) => ({ content: [{ type: "text", text }] });
  server.registerTool("echo", { inputSchema: z.object({ text: z.string() }) }, ({ text }) => say(text));
  server.registerTool("whoami", {}, (context) => say(`${(context.http ?? context).authInfo?.clientId}`));
  server.registerTool("fail", {}, () => ({ ...say("SECRET"), isError: true }));
  server.registerTool("hang", {}, () => new Promise(() => onHang()));
  server.registerPrompt("greet", {}, () => ({
    messages: [{ role: "user", content: { type: "text", text: "SECRET" } }],
  }));
  server.registerResource("note", "note://a/b", {}, (uri) => ({ contents: [{ uri: uri.href, text: "SECRET" }] }));
  return server;
}

/** Uses one of everything, and returns the replies. */
export async function exercise(client) {
  return [
    await client.listTools(),
    await client.callTool({ name: "echo", arguments: { text: "SECRET" } }),
    await client.callTool({ name: "whoami" }),
    await client.callTool({ name: "fail" }),
    await client.getPrompt({ name: "greet" }),
    await client.readResource({ uri: "note://a/b" }),
    await client.readResource({ uri: "note://ann:SECRET@a/c?SECRET" }).catch((error) => error.message),
  ];
}

export const EXERCISED = [
  "tool_call echo returned",
  "tool_call whoami returned",
  "tool_call fail tool_error",
  "prompt_get greet returned",
  "resource_read note://a/b returned",
  "resource_read note://a/c protocol_error",
];

/** Serves HTTP on loopback. A bearer token is taken as the client's id. */
export async function listen(handle) {
  const server = createServer((request, response) => {
    const clientId = request.headers.authorization?.slice("Bearer ".length);
    if (clientId) request.auth = { token: "SECRET", clientId, scopes: [] };
    void handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return new URL(`http://127.0.0.1:${server.address().port}/mcp`);
}

/** Serves Streamable HTTP as each SDK's guide does, with or without sessions. */
export function serveHttp(sdk, { stateful, wrap = (transport) => transport }) {
  const sessions = new Map();
  return listen(async (request, response) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      if (request.method !== "POST") return void response.writeHead(405).end();
      transport = new sdk.HttpServer({
        sessionIdGenerator: stateful ? randomUUID : undefined,
        onsessioninitialized: (id) => void sessions.set(id, transport),
      });
      if (!stateful) response.on("close", () => transport.close());
      await buildServer(sdk).connect(wrap(transport));
    }
    await transport.handleRequest(request, response);
  });
}

export async function connectHttp(sdk, url, { token, wrap = (transport) => transport, options } = {}) {
  const transport = new sdk.HttpClient(url, {
    requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
  });
  const client = new sdk.Client(INFO, options);
  await client.connect(wrap(transport));
  return { client, transport };
}
