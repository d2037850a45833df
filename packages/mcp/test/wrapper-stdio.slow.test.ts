import { fileURLToPath } from "node:url";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test, vi } from "vitest";
import { auditTransport } from "../src/index.js";
import { INFO, SDK1, SDK2 } from "./support/peers.js";
import { calls, newTrail, readRows } from "./support/trail.js";

const SERVER = fileURLToPath(new URL("support/stdio-server.js", import.meta.url));
const MODERN = { versionNegotiation: { mode: { pin: "2026-07-28" } } };

test.each([
  ["SDK 1", SDK1, Transport1, undefined],
  ["SDK 2", SDK2, Transport2, undefined],
  ["serveStdio", SDK2, Transport2, MODERN],
])("over stdio, a client and a server (%s) each record the session", async (kind, sdk, Transport, options) => {
  const [near, far] = [newTrail(), newTrail()];
  const transport = new Transport({ command: process.execPath, args: [SERVER, kind, far.directory] });
  const client = new sdk.Client(INFO, options);
  await client.connect(auditTransport(transport, { recorder: near.recorder, server: "crm" }));
  const open = client.callTool({ name: "hang" }).catch(() => "closed");
  expect((await client.callTool({ name: "greet" })).content).toEqual([{ type: "text", text: "hello" }]);
  await vi.waitUntil(() => calls(readRows(far.directory)).includes("tool_call greet returned"), { timeout: 60_000 });
  await client.close();
  expect(await open).toBe("closed");

  for (const trail of [near, far]) {
    const rows = await trail.finish();
    expect(calls(rows)).toEqual(["tool_call hang unanswered", "tool_call greet returned"]);
    const session = rows.filter((row) => row.session_id === rows.at(-1).session_id).map((row) => row.event_type);
    expect([session[0], session.at(-1), session.length]).toEqual(["session_start", "session_close", 6]);
  }
});
