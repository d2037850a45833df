// Plays the host: it starts the wrapped entries with the official client, and an environment that has no programs.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { expect, onTestFinished, test } from "vitest";
import { runMain, scratchDirectory } from "../run-cli.js";

const EVERYTHING = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");

test("a wrapped local server starts and records", async () => {
  const text = JSON.stringify({ mcpServers: { demo: { command: process.execPath, args: [EVERYTHING, "stdio"] } } });
  const host = await wrapped("mcp.json", text);
  const answer = await host.call(JSON.parse(host.text).mcpServers.demo, "echo", { message: "hello" });
  expect(answer).toBe("Echo: hello");
  expect(await host.recordedCalls()).toEqual([["echo", '["demo"]']]);
});

test("a wrapped remote server gets its headers, and is recorded", async () => {
  const crm = { type: "http", url: await remoteServer(), headers: { Authorization: "Bearer t", "X-Region": "eu" } };
  const host = await wrapped("mcp.json", JSON.stringify({ servers: { crm } }));
  expect(await host.call(JSON.parse(host.text).servers.crm, "whoami")).toBe("Bearer t in eu");
  expect(await host.recordedCalls()).toEqual([["whoami", '["crm"]']]);
});

test("so is one whose headers Codex takes from its own environment", async () => {
  const entry = `url = "${await remoteServer()}"\nbearer_token_env_var = "TOKEN"\nenv_http_headers.X-Region = "REGION"`;
  const host = await wrapped("config.toml", `[mcp_servers.crm]\n${entry}\n`);
  const { crm } = getStaticTOMLValue(parseTOML(host.text)).mcp_servers;
  const env = Object.fromEntries(crm.env_vars.map((name) => [name, { TOKEN: "t", REGION: "eu" }[name]]));
  expect(await host.call({ ...crm, env }, "whoami")).toBe("Bearer t in eu");
  expect(await host.recordedCalls()).toEqual([["whoami", '["crm"]']]);
});

async function wrapped(name, original) {
  const home = scratchDirectory();
  const options = { cwd: home, env: { HOME: home, USERPROFILE: home } };
  writeFileSync(join(home, name), original);
  expect(await runMain(["wrap", name, "--", "--store", "trail"], options)).toMatchObject({ status: 0 });
  return {
    text: readFileSync(join(home, name), "utf8"),
    async call({ command, args, env }, tool, input = {}) {
      const client = new Client({ name: "host", version: "1" });
      const bare = { ...options.env, PATH: join(home, "no-programs"), ...env };
      await client.connect(new StdioClientTransport({ command, args, env: bare, cwd: scratchDirectory() }));
      const { content } = await client.callTool({ name: tool, arguments: input });
      await client.close();
      return content[0].text;
    },
    async recordedCalls() {
      await runMain(["drain", "trail"], options);
      expect(await runMain(["verify", "--strict", "trail"], options)).toMatchObject({ status: 0 });
      const lines = (await runMain(["export", "trail"], options)).stdout.trim().split("\n");
      return lines
        .map((line) => JSON.parse(line))
        .filter(({ event_type }) => event_type === "tool_call")
        .map(({ tool_name, extensions }) => [tool_name, extensions["caller-governance"].sources_touched]);
    },
  };
}

async function remoteServer() {
  const http = createServer(async (request, response) => {
    const server = new McpServer({ name: "its-own-name", version: "1" });
    const text = `${request.headers.authorization} in ${request.headers["x-region"]}`;
    server.registerTool("whoami", {}, () => ({ content: [{ type: "text", text }] }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => http.close().closeAllConnections());
  await once(http, "listening");
  return `http://127.0.0.1:${http.address().port}/mcp`;
}
