import { readdirSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { auditConnections, auditTransport } from "../src/index.js";
import { buildServer, EXERCISED, exercise, INFO, SDK1, SDK2 } from "./support/peers.js";
import { calls, newTrail } from "./support/trail.js";

const ECHO = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "echo", arguments: { text: "SECRET" } } };

describe.each([SDK1, SDK2])("$name", (sdk) => {
  async function connect(options = {}, onHang = undefined) {
    const trail = newTrail();
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    const { recorder, onError } = trail;
    await auditConnections(buildServer(sdk, onHang), { recorder, onError, server: "crm", ...options }).connect(far);
    const client = new sdk.Client(INFO);
    await client.connect(near);
    return { ...trail, client, near };
  }

  test("a connection is one session", async () => {
    const { client, finish } = await connect({ purpose: "support" });
    await exercise(client);
    await client.close();
    const rows = await finish();
    expect(calls(rows)).toEqual(EXERCISED);
    expect(rows.map((row) => row.event_type).filter((type) => type.startsWith("session"))).toEqual([
      "session_start",
      "session_close",
    ]);
    const common = { principal_id: userInfo().username, purpose_declared: "support", session_id: expect.any(String) };
    for (const row of rows) expect(row).toMatchObject(common);
  });

  test("records a cancelled call, and one that is open at the close", async () => {
    const abort = new AbortController();
    const onHang = vi.fn(() => abort.abort());
    const { client, finish } = await connect({}, onHang);
    await expect(sdk.callTool(client, { name: "hang" }, { signal: abort.signal })).rejects.toThrow();
    const open = client.callTool({ name: "hang" }).catch(() => "closed");
    await vi.waitUntil(() => onHang.mock.calls.length === 2, { timeout: 60_000 });
    await client.close();
    expect(await open).toBe("closed");
    expect(calls(await finish())).toEqual(["tool_call hang cancelled", "tool_call hang unanswered"]);
  });

  test("the principal is the token's subject, else its client, else the option", async () => {
    const { near, finish } = await connect({ principal: "service" });
    near.onmessage = () => {};
    const token = { token: "SECRET", clientId: "app", scopes: [] };
    const tokens = [{ ...token, extra: { sub: "ann" } }, token, undefined];
    for (const [id, authInfo] of tokens.entries()) await near.send({ ...ECHO, id }, { authInfo });
    await near.close();
    const rows = (await finish()).filter((row) => row.event_type === "tool_call");
    expect(rows.map((row) => row.principal_id)).toEqual(["ann", "app", "service"]);
  });

  test("describe gives the principal, the purpose and other extensions' data", async () => {
    const admitted = { server_id: "crm", clearance_decision: "admitted" };
    const describe = ({ eventType, toolName, message }) =>
      eventType === "tool_call"
        ? {
            principal: `${message.method} ${toolName}`,
            purpose: "refund",
            extensions: { "admission-control": admitted, "caller-governance": { purpose_declared: "forged" } },
          }
        : undefined;
    const { client, finish } = await connect({ describe });
    await client.callTool(ECHO.params);
    const [, call, result] = await finish();
    for (const row of [call, result])
      expect(row).toMatchObject({ principal_id: "tools/call echo", purpose_declared: "refund" });
    expect([call, result].map((row) => row.extensions["admission-control"])).toEqual([admitted, undefined]);
  });

  const thrower = () => {
    throw new Error("SECRET");
  };
  test.each([
    ["throws", thrower, "describe-failed"],
    ["is async", async () => thrower(), "describe-failed"],
    ["gives a number as principal", () => ({ principal: 7 }), "describe-failed"],
    ["gives invalid data", () => ({ extensions: { "admission-control": {} } }), "describe-failed"],
  ])("a describe that %s is reported, and costs neither the call nor its record", async (_, bad, code) => {
    const describe = ({ eventType }) => (eventType === "tool_call" ? bad() : undefined);
    const { client, errors, finish } = await connect({ describe, principal: "service" });
    expect((await client.callTool(ECHO.params)).content[0].text).toBe("SECRET");
    const rows = await finish();
    expect(calls(rows)).toEqual(["tool_call echo returned"]);
    expect(rows[1].principal_id).toBe("service");
    expect(errors.map((error) => [error.code, error.message.includes("SECRET")])).toEqual([[code, false]]);
  });

  test("a describe that says denied gets a clear error, and no event is counted as lost", async () => {
    const denied = { "admission-control": { server_id: "crm", clearance_decision: "denied" } };
    const { client, errors, recorder, finish } = await connect({
      describe: ({ eventType }) => (eventType === "tool_call" ? { extensions: denied } : undefined),
    });
    await client.callTool(ECHO.params);
    const rows = await finish();
    expect(rows.map((row) => row.event_type)).toEqual(["session_start", "tool_call", "call_result"]);
    expect(Object.keys(rows[1].extensions)).toEqual(["caller-governance"]);
    expect(recorder.counters).toMatchObject({ lost: 0, gaps: 0 });
    expect(errors.map(({ message }) => message)).toEqual([expect.stringMatching(/denied.*refuses no call/)]);
  });

  test("a gap record has the same fields as the wrapper's other records", async () => {
    const { client, recorder, finish } = await connect();
    recorder.record({});
    await client.callTool(ECHO.params);
    const rows = await finish({ warnings: { "recorded-gap": 1 } });
    const fields = ["output_disposition", "purpose_declared", "session_id", "sources_touched"];
    expect(rows.map((row) => Object.keys(row.extensions["caller-governance"]).sort())).toEqual(Array(4).fill(fields));
  });

  test("with a journal, a call is on disk before its handler runs", async () => {
    const { recorder, journal } = newTrail({ journaled: true });
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    let onDisk = "";
    auditTransport(far, { recorder, server: "crm" }).onmessage = () => {
      const files = readdirSync(journal, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
      onDisk = files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8")).join();
    };
    await near.send(ECHO);
    expect(onDisk).toContain('"tool_name":"echo"');
    expect(onDisk).not.toContain("SECRET");
  });

  test("a recorder and an onError that throw fail no call", async () => {
    const printed = vi.spyOn(console, "error").mockImplementation(() => {});
    const { client } = await connect({ recorder: { record: thrower }, onError: thrower });
    expect((await client.callTool(ECHO.params)).content[0].text).toBe("SECRET");
    expect(printed).toHaveBeenCalledWith("audit-record: A message was passed on and not recorded.");
    await client.close();
    printed.mockRestore();
  });

  test("handlers set before and after wrapping still run, and wrapping twice records once", async () => {
    const { recorder, finish } = newTrail();
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    const [onmessage, onclose] = [vi.fn(), vi.fn()];
    far.onmessage = onmessage;
    expect(auditTransport(far, { recorder, server: "crm" })).toBe(far);
    far.onclose = onclose;
    await buildServer(sdk).connect(auditTransport(far, { recorder, server: "crm" }));
    const answered = new Promise((resolve) => Object.assign(near, { onmessage: resolve }));
    const authInfo = { token: "SECRET", clientId: "app", scopes: [] };
    await near.send(ECHO, { authInfo });
    await answered;
    await near.close();
    expect(onmessage.mock.calls).toEqual([[ECHO, { authInfo }]]);
    expect(onclose).toHaveBeenCalledOnce();
    expect(calls(await finish())).toEqual(["tool_call echo returned"]);
  });

  test("send's options and a handler's exception pass through", async () => {
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    const send = vi.spyOn(near, "send");
    for (const each of [near, far]) auditTransport(each, { recorder: newTrail().recorder, server: "crm" });
    expect(far.onmessage).toBeUndefined();
    far.onmessage = thrower;
    const options = { relatedRequestId: 5 };
    await expect(near.send(ECHO, options)).rejects.toThrow("SECRET");
    expect(send.mock.calls[0][0]).toBe(ECHO);
    expect(send.mock.calls[0][1]).toBe(options);
  });

  test("a transport that neither resumes nor signs in has a record for every send", async () => {
    const { recorder, finish } = newTrail();
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    far.onmessage = vi.fn();
    auditTransport(near, { recorder, server: "crm", onError: () => {} });
    await Promise.all([near.send(ECHO), near.send(ECHO), near.send({ ...ECHO, id: 2 }, { resumptionToken: "a" })]);
    expect(far.onmessage).toHaveBeenCalledTimes(3);
    expect(calls(await finish())).toEqual(Array(3).fill("tool_call echo open"));
  });

  test("a server cannot plant a call in its client's trail", async () => {
    const { recorder, finish } = newTrail();
    const [near, far] = sdk.InMemoryTransport.createLinkedPair();
    await buildServer(sdk).connect(far);
    const client = auditConnections(new sdk.Client(INFO), { recorder, server: "crm" });
    await client.connect(near);
    await far.send(ECHO);
    await client.callTool({ name: "fail" });
    await client.close();
    expect(calls(await finish())).toEqual(["tool_call fail tool_error"]);
  });
});

test.each([
  [{ recorder: undefined }, /`recorder`/],
  [{ server: undefined }, /`server`/],
  [{ principal: " " }, /`principal`/],
])("refuses the options %j", (wrong, message) => {
  const options = { recorder: newTrail().recorder, server: "crm", ...wrong };
  const refusal = expect.objectContaining({ code: "invalid-option", message: expect.stringMatching(message) });
  expect(() => auditTransport(new SDK1.InMemoryTransport(), options)).toThrow(refusal);
  expect(() => auditConnections(buildServer(SDK1), options)).toThrow(refusal);
});

test("says which function takes a server, and which a transport", () => {
  const options = { recorder: newTrail().recorder, server: "crm" };
  expect(() => auditTransport(buildServer(SDK1), options)).toThrow(/use auditConnections/);
  expect(() => auditConnections(new SDK1.InMemoryTransport(), options)).toThrow(/use auditTransport/);
});
