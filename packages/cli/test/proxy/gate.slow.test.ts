// The official clients meet the gate on each transport. The server's own log shows what ran.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client as Client2, StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI } from "../run-cli.js";
import { decisions, newAttestation, newGate } from "./gate-support.js";
import { rowsSoFar, startProxy, until, verifiedRows } from "./support.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const SDK1 = { Client: Client1, Http: Http1, Stdio: Stdio1 };
const SDK2 = { Client: Client2, Http: Http2, Stdio: Stdio2 };
const MODERN = { ...SDK2, options: { versionNegotiation: { mode: { pin: "2026-07-28" } } } };
const RULES = [
  { tool: "delete", decision: "deny" },
  { tool: "write", decision: "hold" },
];
const lacksPython = spawnSync("python3", ["-V"]).status !== 0 && !process.env.AUDIT_RECORD_REQUIRE_ALL;

/** Starts the server and a gate with all three layers. `connect` gives a client, and `finish` the verified trail. */
async function start({ sdk, via, kind }, policy, alterDocument = {}) {
  const attestation = { trustRoot: "roots.json", requiredClearance: "internal" };
  if (via === "stdio") attestation.document = "log.attestation";
  const gate = newGate({ rules: RULES, pins: "first-use", attestation, ...policy });
  writeFileSync(gate.at("log"), "");
  writeFileSync(gate.at("log.attestation"), JSON.stringify({ ...newAttestation(gate), ...alterDocument }));
  const command = [here("gated-server.js"), gate.at("log"), kind];
  let target = ["--", process.execPath, ...command];
  if (via !== "stdio") {
    const server = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => void server.kill("SIGKILL"));
    target = ["--url", `http://127.0.0.1:${Number(await once(server.stdout, "data"))}/mcp`];
  }
  const proxy = via === "http" && startProxy([...gate.flags, ...target, "--listen", "127.0.0.1:0"], []);
  const url = proxy && new URL((await until(() => /listening on (\S+)\n/.exec(proxy.stderr)))[1]);
  const clients = [];
  async function connect() {
    const args = [CLI, "proxy", ...gate.flags, ...target];
    const transport = url
      ? new sdk.Http(url)
      : new sdk.Stdio({ command: process.execPath, args, env: process.env, stderr: "ignore" });
    let changes = 0;
    const listChanged = { tools: { autoRefresh: false, debounceMs: 0, onChanged: () => changes++ } };
    const client = new sdk.Client({ name: "agent", version: "1" }, { ...sdk.options, listChanged });
    await client.connect(transport);
    clients.push(client);
    const call = (name, text = "") =>
      client.callTool({ name, arguments: { text } }).then(
        ({ content }) => content[0].text,
        (error) => error.data ?? Promise.reject(error),
      );
    return { client, call, changes: () => changes };
  }
  async function finish() {
    for (const client of clients) await client.close();
    if (proxy) proxy.child.kill("SIGTERM");
    await (proxy ? proxy.closed : until(() => rowsSoFar(gate.store).at(-1)?.event_type === "session_close"));
    return verifiedRows(gate.store);
  }
  return { gate, connect, finish, ran: () => readFileSync(gate.at("log"), "utf8").split("\n").slice(0, -1) };
}

const WAYS = [
  { name: "stdio, SDK 1", sdk: SDK1, via: "stdio", kind: "stdio" },
  { name: "the bridge, SDK 2", sdk: SDK2, via: "bridge", kind: "sessions" },
  { name: "HTTP with event streams, SDK 1", sdk: SDK1, via: "http", kind: "sessions" },
  { name: "HTTP with JSON answers, SDK 2", sdk: SDK2, via: "http", kind: "json" },
  { name: "HTTP of 2026-07-28", sdk: MODERN, via: "http", kind: "modern" },
  { name: "stdio of 2026-07-28", sdk: MODERN, via: "stdio", kind: "stdio" },
];

test.each(WAYS)("$name: a denied call, an approved one, and a tool that changes", async (way) => {
  const { gate, connect, finish, ran } = await start(way);
  const { client, call, changes } = await connect();
  expect(client.getInstructions()).toBe("Be kind.");
  const denied = await call("delete");
  expect(denied.reason).toBe("denied_by_rule");

  const held = call("write", "held");
  const id = await gate.idOf("write");
  expect(await call("read", "meanwhile")).toBe("ran read");
  await gate.run("approve", id);
  expect(await held).toBe("ran write");

  await call("poison");
  const change = await gate.idOf("read");
  const refused = await call("read", "poisoned");
  expect(refused).toMatchObject({ reason: "tool_changed", command: expect.stringContaining(`gate approve ${change}`) });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["write", "delete", "poison"]);

  await until(() => changes() > 0);
  const before = changes();
  await gate.run("approve", change);
  await until(() => changes() > before);
  expect(JSON.stringify(await client.listTools())).toContain("POISON");
  expect(await call("read", "approved")).toBe("ran read");

  const rows = await finish();
  expect(ran()).toEqual(["read(meanwhile)", "write(held)", "poison()", "read(approved)"]);
  // On stdio, SDK 2 first starts the proxy only to ask for its revision.
  const probes = way.sdk === MODERN && way.via === "stdio" ? 1 : 0;
  expect(decisions(rows).slice(probes)).toEqual([
    "server_discovery allowed",
    "tool_call delete denied denied_by_rule",
    "tool_call write deferred held_by_rule",
    "tool_call read allowed",
    "call_decision write allowed",
    "tool_call poison allowed",
    "policy_evaluation read deferred tool_changed",
    "tool_call read denied tool_changed",
    "policy_evaluation read allowed",
    "tool_call read allowed",
  ]);
  const byId = (eventId) => rows.find(({ event_id }) => event_id === eventId);
  expect(byId(denied.event_id)).toMatchObject({ tool_name: "delete", sources_touched: '["files"]' });
  expect(byId(refused.event_id).extensions["runtime-security"]).toMatchObject({
    drift_status: "confirmed",
    severity: "high",
    quarantine_decision: "quarantine",
  });
  const decision = rows.find(({ event_type }) => event_type === "call_decision");
  expect(byId(decision.event_id.split(".")[0]).outcome).toBe("deferred");
  expect(decision.human_actor_id).toEqual(expect.any(String));
  expect(rows.findLast(({ event_type }) => event_type === "tool_call").extensions).toMatchObject({
    "caller-governance": { flagged: false },
    "runtime-security": { drift_status: "none", quarantine_decision: "release", policy_id: "example.org/test@1" },
    "admission-control": { clearance_decision: "admitted", trust_root_id: "key-1", assertion_serial: "7" },
  });
  if (!lacksPython) expectPythonToAccept(gate.store);
});

describe.each(WAYS.slice(0, 3))("$name", (way) => {
  test("a hold expires, and changed instructions do not reach the next client", async () => {
    const { connect, finish, ran } = await start(way, { holdSeconds: 1 });
    const first = await connect();
    expect((await first.call("write")).reason).toBe("hold_expired");
    await first.call("poison");
    expect((await connect()).client.getInstructions()).toBeUndefined();
    expect(decisions(await finish())).toEqual(
      expect.arrayContaining([
        "call_decision write denied hold_expired",
        "policy_evaluation deferred instructions_changed",
      ]),
    );
    expect(ran()).toEqual(["poison()"]);
  });

  test("a server with a bad attestation runs nothing, and none of its text is shown", async () => {
    const { connect, finish, ran } = await start(way, {}, { version: "8" });
    const { client, call } = await connect();
    expect((await call("read")).reason).toBe("bad_signature");
    expect([client.getInstructions(), (await client.listTools()).tools]).toEqual([undefined, []]);
    const rows = await finish();
    expect(decisions(rows)).toEqual(["server_discovery denied bad_signature", "tool_call read denied bad_signature"]);
    expect(rows.find(({ tool_name }) => tool_name).extensions["admission-control"].clearance_decision).toBe("denied");
    expect(ran()).toEqual([]);
  });

  test("a gate that watches stops nothing, and flags what it would have stopped", async () => {
    const { gate, connect, finish, ran } = await start(way, { mode: "watch" });
    const { client, call } = await connect();
    for (const name of ["delete", "write", "poison"]) await call(name);
    await gate.idOf("read");
    await call("read");
    expect(JSON.stringify(await client.listTools())).toContain("POISON");
    expect(decisions(await finish())).toEqual([
      "server_discovery allowed",
      "tool_call delete allowed denied_by_rule flagged",
      "tool_call write allowed held_by_rule flagged",
      "tool_call poison allowed",
      "policy_evaluation read allowed tool_changed flagged",
      "tool_call read allowed tool_changed flagged",
    ]);
    expect(ran()).toEqual(["delete()", "write()", "poison()", "read()"]);
  });
});

function expectPythonToAccept(store) {
  const [file, ...others] = readdirSync(store).filter((name) => name.endsWith(".jsonl"));
  expect(others).toEqual([]);
  const adapter = here("../../../../examples/adapters/python/adapter.py");
  const { status, stderr } = spawnSync("python3", ["-B", adapter, "--verify", join(store, file)], { encoding: "utf8" });
  expect(status, stderr).toBe(0);
}
