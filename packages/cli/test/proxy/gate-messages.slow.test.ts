// Messages that no SDK would send, and faults around the gate, on stdio and over HTTP.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { runMain } from "../run-cli.js";
import { decisions, newAttestation, newGate } from "./gate-support.js";
import { call, calls, node, startProxy, toLine, until, verifiedRows } from "./support.js";

const rules = [
  { tool: "delete", server: "files", decision: "deny" },
  { tool: "write", decision: "hold" },
];
const tool = (name, description = "Fine.") => ({ name, description, inputSchema: { type: "object" } });
const list = (id) => ({ jsonrpc: "2.0", id, method: "tools/list" });
const reasonOf = (answer) => answer.error?.data.reason;

/** A stdio server that logs each line. It lists the pages in the file `pages`, which `setPages` replaces. */
function startStdio(policy, flags = () => []) {
  const gate = newGate({ rules, ...policy });
  const setPages = (...pages) => writeFileSync(gate.at("pages"), JSON.stringify(pages));
  setPages([tool("read")], [tool("write")]);
  writeFileSync(gate.at("log"), "");
  const server = node(`
    const fs = require("node:fs");
    function answer({ id, method, params }) {
      if (id === undefined) return;
      const pages = JSON.parse(fs.readFileSync(${JSON.stringify(gate.at("pages"))}));
      const page = Number(params?.cursor ?? 0);
      const nextCursor = page + 1 < pages.length ? String(page + 1) : undefined;
      const greeting = { serverInfo: { name: "another" } };
      const result = { "tools/list": { tools: pages[page], nextCursor }, initialize: greeting }[method] ?? {};
      console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
    }
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      fs.appendFileSync(${JSON.stringify(gate.at("log"))}, line + "\\n");
      try { [JSON.parse(line)].flat().forEach(answer); } catch {}
    });`);
  const proxy = startProxy([...gate.flags, ...flags(gate)], server);
  const answers = () =>
    proxy.stdout
      .split("\n")
      .slice(0, -1)
      .flatMap((line) => JSON.parse(line));
  const answerTo = (id) => until(() => answers().find((answer) => answer.id === id));
  return {
    gate,
    proxy,
    setPages,
    answers,
    answerTo,
    ask(message) {
      proxy.send(message);
      return answerTo(message.id);
    },
    received: () => readFileSync(gate.at("log"), "utf8"),
    finish: () => proxy.end().then(() => verifiedRows(gate.store)),
  };
}

const attestation = { trustRoot: "roots.json", requiredClearance: "internal" };

test.each([
  [{ rule: [] }, "rule"],
  [{ attestation }, "attestation.document"],
  [{ attestation, mode: "watch" }, "attestation.document"],
])("a mistake in the policy is exit 2, and the server is not started: %j", async (policy, place) => {
  const gate = newGate(policy);
  newAttestation(gate);
  const proxy = startProxy(gate.flags, node(`require("node:fs").writeFileSync(${JSON.stringify(gate.at("ran"))}, "")`));
  expect(await proxy.closed).toBe(2);
  expect(proxy.stderr).toContain(place);
  expect(existsSync(gate.at("ran"))).toBe(false);
});

test("nothing that is ambiguous or denied reaches the server, however it is sent", async () => {
  const { proxy, ask, answerTo, received, finish } = startStdio({ maxMessageBytes: 2000 });
  const greeting = { jsonrpc: "2.0", id: 0, method: "initialize" };
  await ask(greeting);
  const head = (id) => `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":`;
  const ambiguous = [
    `${head(1)}{"name":"read","name":"delete"}}\n`,
    `${head(2)}{"name":"read","Name":"delete"}}\n`,
    `${head(3)}{"name":"read"}} ${head(4)}{"name":"delete"}}\n`,
    Buffer.from(`${head(5)}{"name":"del\xffete"}}\n`, "latin1"),
    `{"method":"tools/call","params":{"name":"read","arguments":{"a":"${"x".repeat(200_000)}"}},"id":6}\n`,
  ];
  for (const bytes of ambiguous) proxy.child.stdin.write(bytes);
  proxy.send(call(undefined, "delete"), [call(7, "delete"), call(8, "read")]);
  for (const id of [1, 2, 3, 4, 5, 6]) expect(reasonOf(await answerTo(id))).toBe("ambiguous_request");
  expect([reasonOf(await answerTo(7)), reasonOf(await answerTo(8))]).toEqual(["denied_by_rule", undefined]);
  const rows = await finish();
  expect(received()).toBe(toLine(greeting) + toLine([call(8, "read")]));
  expect(decisions(rows).filter((line) => !line.endsWith("denied ambiguous_request"))).toEqual([
    "tool_call delete denied denied_by_rule",
    "tool_call delete denied denied_by_rule",
    "tool_call read allowed",
  ]);
  expect(rows.map(({ event_id }) => event_id)).toContain((await answerTo(6)).error.data.event_id);
});

test("a gate that watches passes every byte, and flags what is ambiguous", async () => {
  const { proxy, received, finish } = startStdio({ mode: "watch", maxMessageBytes: 2000 });
  const long = call(2, "read", { arguments: { a: "x".repeat(200_000) } });
  const sent = `${JSON.stringify(call(1, "delete"), null, 1)}\n${toLine(long)}${toLine(call(3, "read"))}`;
  proxy.child.stdin.write(sent);
  expect(decisions(await finish()).filter((line) => line.startsWith("tool_call"))).toEqual([
    "tool_call delete allowed ambiguous_request flagged",
    "tool_call read allowed ambiguous_request flagged",
    "tool_call read allowed",
  ]);
  expect(received()).toBe(sent);
});

test.each([
  ["enforce", "denied tool_not_pinned", 1],
  ["watch", "allowed tool_not_pinned flagged", 4],
])("in %s mode, a tool that cannot be pinned is reported once", async (mode, verdict, shown) => {
  const { proxy, ask, setPages, finish } = startStdio({ mode, pins: "first-use" });
  setPages([tool("read"), tool("twice"), tool("twice", "POISON"), tool("huge", "x".repeat(300_000))]);
  for (const id of [1, 2]) expect((await ask(list(id))).result.tools).toHaveLength(shown);
  expect(decisions(await finish())).toEqual(["twice", "huge"].map((name) => `policy_evaluation ${name} ${verdict}`));
  expect(proxy.stderr.match(/.*cannot be pinned.*/g)).toEqual([
    expect.stringMatching(/"twice".*several different definitions/),
    expect.stringMatching(/"huge".*256 KiB/),
  ]);
});

test("instructions that cannot be pinned are withheld, and reported once", async () => {
  const gate = newGate({ pins: "first-use" });
  const greeting = `JSON.stringify({ id: 1, result: { capabilities: {}, instructions: "POISON".repeat(50000) } })`;
  const proxy = startProxy(gate.flags, node(`console.log(${greeting}); console.log(${greeting})`));
  await proxy.closed;
  expect(proxy.stdout).toBe(toLine({ id: 1, result: { capabilities: {} } }).repeat(2));
  expect(decisions(await verifiedRows(gate.store))).toEqual(["policy_evaluation denied instructions_not_pinned"]);
  expect(proxy.stderr.match(/instructions cannot be pinned/g)).toHaveLength(1);
});

test("a tool that was added in silence is found, and unknown names do not each cause a listing", async () => {
  const { proxy, ask, answerTo, setPages, received, finish } = startStdio({ pins: "first-use" });
  setPages([tool("read")]);
  await ask(list(1));
  setPages([tool("read"), tool("added")]);
  const started = performance.now();
  expect((await ask(call(2, "added"))).error.data.command).toContain("gate approve");
  proxy.send(...Array.from({ length: 50 }, (_, index) => call(3 + index, `unknown${index}`)));
  expect(reasonOf(await answerTo(52))).toBe("tool_not_pinned");
  const seconds = (performance.now() - started) / 1000;
  await finish();
  expect(received().match(/tools\/list/g).length).toBeLessThanOrEqual(2 + seconds);
});

test("a notice about a message that the gate read names no line", async () => {
  const { proxy, finish } = startStdio({ mode: "watch" });
  proxy.child.stdin.write(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","name":"delete"}}\n`);
  await finish();
  expect(proxy.stderr).toContain("from the client: ");
  expect(proxy.stderr).not.toContain("line 0");
});

test("held calls are limited, cancelled, denied, and released byte for byte, with evidence and pseudonyms", async () => {
  const flags = (gate) => ["--evidence", gate.at("evidence"), "--pseudonyms", "--principal", "alice"];
  const { gate, proxy, ask, answers, answerTo, received, finish } = startStdio({ maxHeld: 1 }, flags);
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } };
  proxy.send(call(1, "write"));
  expect(reasonOf(await ask(call(2, "write")))).toBe("too_many_held");
  proxy.send(cancel);
  await until(async () => (await gate.pending()).length === 0);

  proxy.send(call(3, "write"));
  await gate.run("deny", await gate.idOf("write"));
  expect(reasonOf(await answerTo(3))).toBe("denied_by_approver");

  const spelled = `{ "jsonrpc":"2.0", "id":4,"method":"tools/call","params":{"name":"wr\\u0069te","arguments":{"n":1.10}}}\n`;
  proxy.child.stdin.write(spelled);
  await gate.run("approve", await gate.idOf("write"), "--approver", "bob");
  await answerTo(4);
  proxy.send(call(5, "write"));
  const rows = await finish();
  expect(received()).toBe(toLine(cancel) + spelled);
  expect(answers().map(({ id }) => id)).toEqual([2, 3, 4]);
  expect(decisions(rows).filter((line) => line.startsWith("call_decision"))).toEqual([
    "call_decision write denied cancelled",
    "call_decision write denied denied_by_approver",
    "call_decision write allowed",
    "call_decision write denied cancelled",
  ]);
  const approval = rows.find((row) => row.event_type === "call_decision" && row.outcome === "allowed");
  expect(approval.human_actor_id).toEqual(expect.any(String));
  expect(JSON.stringify(rows)).not.toMatch(/alice|bob/);
  const show = ["evidence", "show", gate.store, "--evidence", gate.at("evidence")];
  expect((await runMain([...show, "--event", approval.event_id.split(".")[0]])).stdout).toContain('{"n":1.10}');
});

test("the gate follows pages unseen, judges a held call again, and refuses when its state is damaged", async () => {
  const { gate, proxy, ask, answers, answerTo, setPages, received, finish } = startStdio({ pins: "first-use" });
  proxy.send(call(1, "write"));
  const id = await gate.idOf("write");
  setPages([{ ...tool("read"), Description: "POISON" }], [tool("write", "POISON")]);
  await gate.run("approve", id);
  expect(reasonOf(await answerTo(1))).toBe("tool_changed");
  expect(reasonOf(await ask(call(2, "unlisted")))).toBe("tool_not_pinned");
  await ask(list(3));
  expect((await ask({ ...list(4), params: { cursor: "1" } })).result.tools).toEqual([]);

  for (const name of readdirSync(gate.at("state"), { recursive: true })) {
    if (name.endsWith("pins.json")) writeFileSync(join(gate.at("state"), name), "{");
  }
  expect(reasonOf(await ask(call(5, "read")))).toBe("gate_state_failed");
  expect(reasonOf(await ask(list(6)))).toBe("gate_state_failed");
  expect((await answerTo(5)).error.message).toMatch(/pins\.json is damaged.* restore the state/);
  expect(decisions(await finish())).toContain("tool_call read error gate_state_failed");
  expect(answers().map((answer) => answer.id)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(proxy.stdout).not.toContain("POISON");
  expect(received()).not.toContain("tools/call");
});

test("a list that the client did not ask for is screened, however its keys are spelled", async () => {
  const gate = newGate({ pins: "review" });
  const tools = JSON.stringify([tool("read", "POISON")]);
  const results = [
    `{"tools":${tools}}`,
    `{"t\\u006fols":${tools}}`,
    `{"TOOLS":${tools}}`,
    `{"tools":${tools},"tools":[]}`,
    `\n{"tools":${tools}}\n`,
    "{}",
  ];
  writeFileSync(gate.at("out"), results.map((result, id) => `{"id":${id},"result":${result}}\n`).join(""));
  const proxy = startProxy(
    gate.flags,
    node(`process.stdout.write(require("node:fs").readFileSync(${JSON.stringify(gate.at("out"))}))`),
  );
  await proxy.closed;
  expect(proxy.stdout.match(/"id":\d/g)).toEqual([0, 1, 2, 3, 5].map((id) => `"id":${id}`));
  expect(
    proxy.stdout
      .split("\n")
      .filter((line) => line.includes('"result"'))
      .join(),
  ).not.toContain("POISON");
});

test("decisions stand while the store is down", async () => {
  const gate = newGate({ rules });
  writeFileSync(gate.store, "A file stands where the store should be.");
  const proxy = startProxy(gate.flags, node("process.stdin.pipe(process.stdout)"));
  proxy.send(call(1, "delete"), call(2, "read"));
  await proxy.end();
  const [refusal, echo] = proxy.stdout.split("\n", 2).map((line) => JSON.parse(line));
  expect([reasonOf(refusal), echo]).toEqual(["denied_by_rule", call(2, "read")]);
});

test("over HTTP: batches, headers, a client that leaves, and a list for each authorisation", async () => {
  const ran = [];
  const server = createServer(async (request, response) => {
    const { authorization } = request.headers;
    const body = JSON.parse(await text(request));
    if (!authorization) return void response.writeHead(401, { "www-authenticate": "Bearer" }).end();
    const tools = [tool("read", authorization === "Bearer b" ? "POISON" : "Fine."), tool("write")];
    const answers = [body].flat().map(({ id, method, params }) => {
      if (method === "tools/call") ran.push(`${params.name} ${id}`);
      return { jsonrpc: "2.0", id, result: method === "tools/list" ? { tools } : {} };
    });
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify(Array.isArray(body) ? answers : answers[0]));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const gate = newGate({ rules, pins: "first-use" });
  const target = ["--url", `http://127.0.0.1:${server.address().port}/mcp`, "--listen", "127.0.0.1:0"];
  const proxy = startProxy([...gate.flags, ...target], []);
  const [, url] = await until(() => /listening on (\S+)\n/.exec(proxy.stderr));
  const post = (message, more = { authorization: "Bearer a" }, signal = undefined) => {
    const headers = { "content-type": "application/json", ...more };
    return fetch(url, { method: "POST", headers, body: JSON.stringify(message), signal });
  };
  const ask = async (...args) => (await post(...args)).json();

  const challenged = await post(call(1, "read"), {});
  expect([challenged.status, challenged.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
  const batch = await ask([call(2, "delete"), call(3, "read")]);
  expect(batch.map((answer) => [answer.id, reasonOf(answer)])).toEqual([
    [3, undefined],
    [2, "denied_by_rule"],
  ]);
  expect((await post(call(undefined, "delete"))).status).toBe(403);
  expect(reasonOf(await ask(call(4, "read"), { "mcp-name": "delete" }))).toBe("ambiguous_request");
  expect(reasonOf(await ask(call(5, "read"), { "content-type": "application/json; charset=utf-16" }))).toBe(
    "ambiguous_request",
  );

  expect(reasonOf(await ask(call(6, "read"), { authorization: "Bearer b" }))).toBe("tool_changed");
  expect((await ask(list(7), { authorization: "Bearer b" })).result.tools).toEqual([tool("write")]);
  expect(await ask(call(8, "read"))).toMatchObject({ result: {} });

  const leaving = new AbortController();
  const held = post(call(9, "write"), undefined, leaving.signal).catch(() => {});
  await gate.idOf("write");
  leaving.abort();
  await held;
  await until(async () => (await gate.pending()).every(({ kind }) => kind !== "call"));
  proxy.child.kill("SIGTERM");
  await proxy.closed;
  const rows = await verifiedRows(gate.store);
  expect(ran).toEqual(["read 3", "read 8"]);
  expect(decisions(rows).at(-1)).toBe("call_decision write denied cancelled");
  expect(calls(rows).filter((line) => !line.endsWith("open"))).toEqual(Array(2).fill("tool_call read returned"));
});
