// Starting 300 processes takes minutes, so by default ten clients in turn connect to each proxy and its server.
// CLIENTS_PER_PROCESS=1 restarts both for every client.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { CLI, runMain, scratchDirectory } from "../run-cli.js";
import { newStore, rowsSoFar, until, verifiedRows } from "./support.js";

const CONNECTIONS = 50;
const CLIENTS_PER_PROCESS = Number(process.env.CLIENTS_PER_PROCESS ?? 10);

test.each([
  ["server-everything", () => ["stdio"], { name: "echo", arguments: { message: "hello" } }],
  ["server-filesystem", () => [scratchDirectory()], { name: "list_allowed_directories", arguments: {} }],
  ["server-memory", () => [], { name: "read_graph", arguments: {} }],
])("50 connections to %s raise no drift", { timeout: 600_000 }, async (name, argsOf, call) => {
  const [directory, state, store] = [scratchDirectory(), scratchDirectory(), newStore()];
  const policy = join(directory, "policy.json");
  writeFileSync(policy, JSON.stringify({ id: "example.org/pins@1", mode: "enforce", pins: "first-use" }));
  const server = fileURLToPath(
    new URL(`../../node_modules/@modelcontextprotocol/${name}/dist/index.js`, import.meta.url),
  );
  const flags = ["--store", store, "--no-journal", "--server", name, "--policy", policy, "--gate-state", state];
  const env = { MEMORY_FILE_PATH: join(directory, "memory.jsonl") };

  const seen = [];
  while (seen.length < CONNECTIONS) {
    const args = [CLI, "proxy", ...flags, "--", process.execPath, server, ...argsOf()];
    const pipe = new StdioClientTransport({ command: process.execPath, args, env, stderr: "ignore" });
    onTestFinished(() => pipe.close());
    await pipe.start();
    for (let count = 0; count < CLIENTS_PER_PROCESS; count++) {
      const client = new Client({ name: "test", version: "1" });
      await client.connect(borrow(pipe));
      // Some clients call before they list, which leaves the listing to the gate.
      const early = seen.length % 3 === 1 ? await client.callTool(call) : undefined;
      const { tools } = await client.listTools();
      expect((early ?? (await client.callTool(call))).isError).toBeFalsy();
      seen.push({ tools: tools.map((tool) => tool.name), instructions: client.getInstructions() });
      await client.close();
    }
    // A client kills a proxy that is slow to leave, so the records are written first.
    await until(() => rowsSoFar(store).filter((row) => row.event_type === "call_result").length === seen.length);
    await pipe.close();
  }

  // The pins show that the gate did compare what every client was shown.
  const [key] = readdirSync(join(state, "servers"));
  const { pins } = JSON.parse(readFileSync(join(state, "servers", key, "pins.json"), "utf8"));
  const tools = pins.flatMap(({ tool }) => tool ?? []);
  const instructions = pins.find(({ tool }) => tool === null).definition ?? undefined;
  expect(tools.length).toBeGreaterThan(5);
  expect(seen).toEqual(Array(CONNECTIONS).fill({ tools, instructions }));

  expect(await runMain(["gate", "pending", "--json", "--gate-state", state])).toMatchObject({ stdout: "[]\n" });
  const judged = (await verifiedRows(store)).filter((row) => /^(tool_call|policy_evaluation)$/.test(row.event_type));
  expect(judged.map((row) => [row.event_type, row.outcome, row.extensions["runtime-security"].drift_status])).toEqual(
    Array(CONNECTIONS).fill(["tool_call", "allowed", "none"]),
  );
});

/** A transport that leaves the processes running when its client closes it. */
function borrow(pipe) {
  const transport = {
    start: async () => {},
    send: (message) => pipe.send(message),
    close: async () => transport.onclose(),
  };
  pipe.onmessage = (message) => transport.onmessage(message);
  return transport;
}
