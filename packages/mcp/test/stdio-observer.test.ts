import { userInfo } from "node:os";
import { expect, test } from "vitest";
import { MAX_PENDING } from "../src/session/pending.js";
import { play } from "./support/play.js";

const call = (id, name, more = {}) => ({ jsonrpc: "2.0", id, method: "tools/call", params: { name, ...more } });
const reply = (id, result = { content: [] }) => ({ server: { jsonrpc: "2.0", id, result } });
const cancel = (requestId) => ({ method: "notifications/cancelled", params: { requestId } });

test("writes a session, its calls and their results in full", async () => {
  const { rows, notices } = await play([
    { id: 0, method: "initialize", params: { clientInfo: { name: "admin" } } },
    reply(0, { serverInfo: { name: "crm" } }),
    call(1, "export"),
    { id: 2, method: "resources/read", params: { uri: "db://ann:pw@host/a?b", name: "x" } },
    { id: 3, method: "prompts/get", params: { name: "greet" } },
    { id: 4, method: "tools/list" },
    reply(2),
  ]);
  expect(rows.map((row) => [row.event_type, row.tool_name, row.sources_touched, row.output_disposition])).toEqual([
    ["session_start", null, '["node"]', null],
    ["tool_call", "export", '["crm"]', null],
    ["resource_read", null, '["crm","db://host/a"]', null],
    ["prompt_get", "greet", '["crm"]', null],
    ["call_result", null, '["crm","db://host/a"]', "returned"],
    ["call_result", "export", '["crm"]', "unanswered"],
    ["call_result", "greet", '["crm"]', "unanswered"],
    ["session_close", null, '["crm"]', "exit 0"],
  ]);
  expect(rows[0].session_id).toMatch(/^[0-9a-f-]{36}$/);
  for (const row of rows) {
    expect(row).toMatchObject({
      outcome: "allowed",
      principal_id: userInfo().username,
      session_id: rows[0].session_id,
    });
    expect(row.purpose_declared).toBe("not declared");
    expect(Object.keys(row.extensions)).toEqual(["caller-governance"]);
  }
  expect(notices).toEqual([]);
});

test.each([
  ["returned", { result: { content: [], isError: false } }],
  ["returned", { result: null }],
  ["returned", { result: {}, error: null }],
  ["returned", { result: { resultType: "complete", task: {} } }],
  ["returned", { result: { resultType: "newer", structuredContent: { isError: true, task: {} } } }],
  ["tool_error", { result: { content: [], isError: true } }],
  ["tool_error", { result: { resultType: "complete", isError: true } }],
  ["protocol_error", { error: { code: -32602, message: "no" } }],
  ["input_required", { result: { resultType: "input_required", requestState: "x" } }],
  ["task_started", { result: { resultType: "task", taskId: "t" } }],
  ["task_started", { result: { task: { taskId: "t", status: "working" } } }],
  ["unanswered", { method: "roots/list" }],
  ["unanswered", { method: "notifications/cancelled", params: { requestId: 1 } }],
  ["unanswered", {}],
])("records %s for %j", async (disposition, answer) => {
  const played = await play([call(1, "a"), { server: { id: 1, ...answer } }]);
  expect(played.calls).toEqual([`tool_call a ${disposition}`]);
});

test("matches each result to its own call", async () => {
  const played = await play([
    ...[call(1, "number"), call("1", "string"), call(2, "dropped"), call(null, "null"), call("null", "word")],
    ...[{ id: 1, result: {} }, cancel("2"), cancel(2), reply(2), reply("1", { isError: true }), reply(1), reply(1)],
    reply(null),
    call(undefined, "notification"),
  ]);
  expect(played.calls).toEqual([
    "tool_call number returned",
    "tool_call string tool_error",
    "tool_call dropped cancelled",
    "tool_call null returned",
    "tool_call word unanswered",
    "tool_call notification unanswered",
  ]);
});

test('takes "4" as the answer to 4 and the reverse, but only where no id is exactly equal', async () => {
  const played = await play([
    ...[call(4, "number"), call("5", "string"), call(6, "inexact"), call("6", "exact"), call(0, "zero")],
    ...[reply("4"), reply(5), reply("6", { isError: true }), reply("6"), reply(""), reply(false)],
  ]);
  expect(played.calls.map((line) => line.slice("tool_call ".length))).toEqual([
    "number returned",
    "string returned",
    "inexact returned",
    "exact tool_error",
    "zero unanswered",
  ]);
});

test.each([
  { id: 1, error: "timeout" },
  { id: 1, error: { message: "timeout" } },
  { id: 1, error: { code: "ETIMEDOUT", message: "timeout" } },
  { level: "error", id: 1, error: { code: 500, message: "timeout" } },
  { id: 1, result: { isError: true, serverInfo: { name: "logged" } }, msg: "done" },
])("does not take the log line %j for an answer", async (server) => {
  const played = await play([call(1, "a"), { server }, reply(1)]);
  expect([played.calls, played.rows.at(-1).sources_touched]).toEqual([["tool_call a returned"], '["node"]']);
});

test("matches numeric ids that a server echoes, rounds or respells", async () => {
  const raw = (id, name) => `{"id":${id},"method":"tools/call","params":{"name":"${name}"}}`;
  const played = await play([
    ...[raw("9007199254740992", "even"), raw("9007199254740993", "odd"), raw("1.50", "half"), raw("1e2", "hundred")],
    raw("12345678901234567890", "rounded"),
    { server: '{"id":9007199254740993,"result":{"isError":true}}' },
    ...[reply(9007199254740992), reply(1.5), reply(100), reply(12345678901234567000)],
  ]);
  expect(played.calls.map((line) => line.slice("tool_call ".length))).toEqual([
    "even returned",
    "odd tool_error",
    "half returned",
    "hundred returned",
    "rounded returned",
  ]);
});

test("matches an id that is reused in flight in order, and says so", async () => {
  const played = await play([
    { id: 1, method: "ping" },
    call(1, "a"),
    call(1, "b"),
    reply(1),
    reply(1, { isError: true }),
  ]);
  expect(played.calls).toEqual(["tool_call a tool_error", "tool_call b unanswered"]);
  expect(played.notices).toEqual([expect.stringMatching(/^line 2 .*in flight/), expect.stringMatching(/^line 3 /)]);
});

test.each([
  ['{"id":1,"method":"tools/call","params":{"name":"a","name":"b"}}', ["a", "b"]],
  ['{"id":1,"method":"tools/call","method":"ping","params":{"name":"a"}}', ["a"]],
  ['{"id":1,"method":"ping","Method":"tools/call","params":{"name":"a"}}', ["a"]],
  ['{"id":1,"method":"tools/call","params":{"name":["SECRET"]}}', [null]],
  ['{"id":1,"method":"tools/call","params":["SECRET"]}', [null]],
  ['{"id":1,"method":["tools/call"],"params":{"name":"SECRET"}}', []],
  ['{"id":1,"method":"tools/call ","params":{"name":"SECRET"}}', []],
  ['{"id":1,"method":"tools/call","params":{"arguments":"SECRET', []],
])("is not silent about %s", async (line, names) => {
  const played = await play([line, reply(1)]);
  expect(played.calls).toEqual(names.map((name) => `tool_call ${name} returned`));
  expect(played.notices).toEqual([expect.stringMatching(/^line 1 from the client: /)]);
  expect(JSON.stringify(played)).not.toContain("SECRET");
});

test.each([
  ["a method in capitals", '{"id":1,"method":"Tools/Call","params":{"name":"a"}}'],
  ["a NUL after the method", '{"id":1,"method":"tools/call\\u0000x","params":{"name":"a"}}'],
  ["a NUL after a key", '{"id":1,"method\\u0000x":"tools/call","params":{"name":"a"}}'],
  ["invalid UTF-8 in a key", Buffer.from('{"id":1,"met\xffhod":"tools/call","params":{"name":"a"}}', "latin1")],
])("records a call that only a lax server would run: %s", async (_, line) => {
  expect((await play([line, reply(1)])).calls).toEqual(["tool_call a returned"]);
});

test("records a call whose text the contract forbids", async () => {
  const uri = `file:///\0${"u".repeat(100_000)}`;
  const { rows } = await play([
    ...["a\nb", "\ud800", "", "n".repeat(100_000)].map((name, id) => call(id, name)),
    ...[uri, "", " "].map((uri) => ({ id: uri, method: "resources/read", params: { uri } })),
  ]);
  expect(rows.slice(1, 5).map((row) => row.tool_name)).toEqual([
    "a\\u000ab",
    "\\ud800",
    "",
    expect.stringMatching(/^n{8000,}…/),
  ]);
  expect(JSON.parse(rows[5].sources_touched)).toEqual([expect.stringMatching(/^file:\/\/\/\\u0000u+…/), "node"]);
  expect(rows).toHaveLength(2 + 2 * 7);
});

test("takes the client's purpose only when asked to", async () => {
  const because = (text) => ({ _meta: { "io.modelcontextprotocol/aiInvocation": { invocationReason: { text } } } });
  const script = [call(1, "a", because("refund")), reply(1), call(2, "b", because(" ")), call(3, "c", because(7))];
  const purposes = async (options) => (await play(script, options)).rows.slice(0, 5).map((row) => row.purpose_declared);
  expect(await purposes({ purpose: "ops" })).toEqual(["ops", "ops", "ops", "ops", "ops"]);
  expect(await purposes({ purpose: "ops", clientPurpose: true })).toEqual(["ops", "refund", "refund", "ops", "ops"]);
});

test("takes the server's first name for itself, unless it was given one", async () => {
  const named = (name) => reply(0, { _meta: { "io.modelcontextprotocol/serverInfo": { name } } });
  const script = [named(""), named("first"), named("second"), call(1, "a")];
  expect((await play(script)).rows[1].sources_touched).toBe('["first"]');
  expect((await play(script, { server: "given" })).rows[1].sources_touched).toBe('["given"]');
});

test("gives up on the oldest call when too many are in flight", async () => {
  const flood = Array.from({ length: MAX_PENDING - 1 }, (_, id) => ({ id, method: "ping" }));
  const played = await play([call("old", "old"), ...flood, call("new", "new"), reply("old"), reply("new")]);
  expect(played.calls).toEqual(["tool_call old unanswered", "tool_call new returned"]);
  expect(played.notices).toEqual([expect.stringContaining("too many calls")]);
});

test("gives up sooner when their ids are long", async () => {
  const id = (index) => `${index}`.padEnd(60_000, "x");
  const played = await play([
    ...Array.from({ length: 200 }, (_, index) => call(id(index), "a")),
    reply(id(0)),
    reply(id(199)),
  ]);
  expect([played.calls[0], played.calls[199]]).toEqual(["tool_call a unanswered", "tool_call a returned"]);
});

test("counts a flood of unreadable lines instead of naming each", async () => {
  const { notices } = await play(Array.from({ length: 1234 }, () => "noise"));
  expect(notices).toHaveLength(13);
  expect(notices.at(-1)).toContain("1234 times in all");
});
