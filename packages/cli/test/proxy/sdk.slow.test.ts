import { realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, test } from "vitest";
import { CLI, scratchDirectory } from "../run-cli.js";
import { calls, newStore, rowsSoFar, until, verifiedRows } from "./support.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const published = (name) => here(`../../node_modules/@modelcontextprotocol/${name}/dist/index.js`);
const SDK1 = { name: "SDK 1", Client: Client1, Transport: Transport1 };
const SDK2 = { name: "SDK 2", Client: Client2, Transport: Transport2 };
const refusal = ({ code, message }) => ({ code, message });

/** Has the same talk with a server directly and through the proxy, and expects the same replies. */
async function compare(sdk, server, talk, { options, prepare = () => {} } = {}) {
  async function run(args, beforeClose = () => {}) {
    const client = new sdk.Client({ name: "claims-to-be-root", version: "1" }, options);
    prepare(client);
    await client.connect(new sdk.Transport({ command: process.execPath, args, stderr: "ignore" }));
    const replies = await talk(client);
    await beforeClose();
    await client.close();
    return replies;
  }
  const store = newStore();
  const direct = await run(server);
  // A client kills a server that is slow to leave, so the store gets its start behind it first.
  const started = () => until(() => rowsSoFar(store).some((row) => row.event_type === "call_result"));
  const flags = ["--store", store, "--journal", scratchDirectory(), "--principal", "ann"];
  const replies = await run([CLI, "proxy", ...flags, "--", process.execPath, ...server], started);
  expect(replies).toEqual(direct);
  const rows = await verifiedRows(store);
  expect(rows.at(-1).event_type).toBe("session_close");
  expect(new Set(rows.map((row) => row.principal_id))).toEqual(new Set(["ann"]));
  expect(JSON.stringify(rows)).not.toMatch(/SECRET|claims-to-be-root/);
  return { replies, rows };
}

describe.each([SDK1, SDK2])("a client of $name", (sdk) => {
  test("gets the same replies from server-everything", async () => {
    const document = "demo://resource/static/document/architecture.md";
    const { replies, rows } = await compare(sdk, [published("server-everything"), "stdio"], async (client) => [
      await client.callTool({ name: "echo", arguments: { message: "SECRET é😀" } }),
      ...(await Promise.all([1, 2, 3].map((a) => client.callTool({ name: "get-sum", arguments: { a, b: 1 } })))),
      await client.callTool({ name: "get-tiny-image", arguments: {} }),
      await client.callTool({ name: "get-sum", arguments: { a: "SECRET" } }).catch(refusal),
      await client.getPrompt({ name: "args-prompt", arguments: { city: "SECRET" } }),
      await client.getPrompt({ name: "missing" }).catch(refusal),
      await client.readResource({ uri: document }),
      await client.readResource({ uri: "demo://ann:SECRET@nowhere/a?SECRET" }).catch(refusal),
      await client.listTools(),
      await client.ping(),
      client.getServerVersion(),
    ]);
    expect(replies[0].content[0].text).toBe("Echo: SECRET é😀");
    expect(calls(rows)).toEqual([
      "tool_call echo returned",
      ...Array(3).fill("tool_call get-sum returned"),
      "tool_call get-tiny-image returned",
      "tool_call get-sum tool_error",
      "prompt_get args-prompt returned",
      "prompt_get missing protocol_error",
      `resource_read ${document} returned`,
      "resource_read demo://nowhere/a protocol_error",
    ]);
    expect(JSON.parse(rows[1].sources_touched)).toEqual([replies.at(-1).name]);
  });

  test("gets the same replies from server-filesystem", async () => {
    const root = realpathSync(scratchDirectory());
    const [path, outside] = [join(root, "SECRET.txt"), join(scratchDirectory(), "SECRET.txt")];
    writeFileSync(outside, "SECRET");
    const content = "SECRET é😀\n".repeat(50_000);
    const { replies, rows } = await compare(sdk, [published("server-filesystem"), root], async (client) => [
      await client.callTool({ name: "write_file", arguments: { path, content } }),
      await client.callTool({ name: "read_text_file", arguments: { path } }),
      await client.callTool({ name: "list_directory", arguments: { path: root } }),
      await client.callTool({ name: "read_text_file", arguments: { path: outside } }),
      await client.listTools(),
    ]);
    expect(replies[1].content[0].text).toBe(content);
    expect(calls(rows)).toEqual([
      "tool_call write_file returned",
      "tool_call read_text_file returned",
      "tool_call list_directory returned",
      "tool_call read_text_file tool_error",
    ]);
    expect(JSON.stringify(rows)).not.toContain(root);
  });
});

test("a task that server-everything starts is recorded as one", async () => {
  const { replies, rows } = await compare(SDK1, [published("server-everything"), "stdio"], async (client) => {
    const params = { name: "simulate-research-query", arguments: { topic: "SECRET" } };
    const steps = client.experimental.tasks.callToolStream(params, undefined, { task: { ttl: 1 } });
    return (await steps.next()).value.type;
  });
  expect(replies).toBe("taskCreated");
  expect(calls(rows)).toEqual(["tool_call simulate-research-query task_started"]);
});

test("revision 2026-07-28 is one session without initialize, and a call that needs input is made twice", async () => {
  const { replies, rows } = await compare(
    SDK2,
    [here("modern-server.js")],
    (client) => client.callTool({ name: "confirm" }),
    {
      options: { versionNegotiation: { mode: { pin: "2026-07-28" } }, capabilities: { elicitation: { form: {} } } },
      prepare: (client) =>
        client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { word: "SECRET" } })),
    },
  );
  expect(replies.content[0].text).toBe("SECRET");
  expect(calls(rows)).toEqual(["tool_call confirm input_required", "tool_call confirm returned"]);
  // The client first starts the server only to ask for its revisions, which is a session too.
  const own = rows.filter((row) => row.session_id === rows.at(-1).session_id);
  expect(own).toHaveLength(6);
  expect(own.at(-1).sources_touched).toBe('["modern"]');
});
